// Loads a server on loopback, checks what it sends, and prints what that cost it as JSON.
// Usage: fanout_load PORT SERVER_PID CLIENTS SECONDS players|spectators

#include "tests/bench/fanout/load_client.hpp"
#include "tests/bench/fanout/posix.hpp"
#include "tests/bench/fanout/work.hpp"

#include <algorithm>
#include <ctime>
#include <deque>
#include <fstream>
#include <map>
#include <span>
#include <thread>
#include <vector>

namespace fanout {
namespace {

using namespace std::chrono_literals;
using tickwire::Duration;
using Clock = std::chrono::steady_clock;

/// The load sleeps between looks at its sockets, or the server would pay for waking it.
constexpr Duration step = 1ms;
constexpr std::size_t steps_per_update = send_interval / step;
constexpr std::size_t connections_per_step = 8;
constexpr Duration join_timeout = 30s;
constexpr Duration warm_up = 500ms;

/// Of all its threads, in the kernel too.
std::chrono::nanoseconds cpu_time_of(pid_t process) {
    clockid_t clock{};
    timespec time{};
    if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &time) != 0)
        throw std::runtime_error("the server's CPU time cannot be read");
    return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

/// Resident, and not backed by a file.
std::int64_t memory_bytes_of(pid_t process) {
    std::ifstream status{"/proc/" + std::to_string(process) + "/status"};
    for (std::string word; status >> word;) {
        if (word == "RssAnon:" && status >> word) return std::stoll(word) * 1024;
    }
    throw std::runtime_error("the server's memory cannot be read");
}

class Load {
public:
    struct Tally {
        std::size_t bytes = 0;
        /// For each snapshot: when frame 0 would have been due, had this one taken no time at all.
        std::vector<Duration> arrivals;
    };

    /// All connect before any joins, since a server that is busy sending may be slow to accept.
    void join(std::uint16_t port, std::size_t count, bool as_players) {
        events_.resize(count);
        while (clients_.size() < count) {
            LoadClient& client = clients_.emplace_back(port, as_players);
            watch(poller_, client.socket(), {.ptr = &client});
            if (clients_.size() % connections_per_step == 0) take_step();
        }
        run_until_all(&LoadClient::is_open, "some handshakes were not answered in time");
        for (LoadClient& client : clients_) client.send_join();
        run_until_all(&LoadClient::has_snapshots, "some clients got no snapshot in time");
    }

    Tally run_for(Duration duration) {
        tally_ = {};
        for (const auto end = Clock::now() + duration; Clock::now() < end;) take_step();
        return std::move(tally_);
    }

    [[nodiscard]] std::uint64_t inputs_applied() const {
        std::uint64_t sum = 0;
        for (const LoadClient& client : clients_) sum += client.inputs_applied();
        return sum;
    }

private:
    void run_until_all(bool (LoadClient::*condition)() const, const char* otherwise) {
        for (const auto deadline = Clock::now() + join_timeout; !std::ranges::all_of(clients_, condition);
             take_step()) {
            if (Clock::now() > deadline) throw std::runtime_error(otherwise);
        }
    }

    /// Each client has its own step at which to send, since real ones do not keep time with each other.
    void take_step() {
        std::this_thread::sleep_until(start_ + step * ++steps_);
        const int count = ::epoll_wait(poller_, events_.data(), static_cast<int>(events_.size()), 0);
        for (const epoll_event& event : std::span{events_}.first(std::max(count, 0)))
            static_cast<LoadClient*>(event.data.ptr)->read(on_snapshot_);
        for (std::size_t i = steps_ % steps_per_update; i < clients_.size(); i += steps_per_update)
            clients_[i].send_update();
    }

    void handle_snapshot(const tickwire::v1::Snapshot& snapshot, std::size_t bytes) {
        if (snapshot.chunks_size() != 1) throw std::runtime_error("a snapshot does not have one chunk");
        const auto first =
            chunks_.try_emplace({snapshot.frame(), snapshot.base_age()}, snapshot.chunks(0)).first;
        if (first->second != snapshot.chunks(0)) throw std::runtime_error("two clients got different bytes");
        tally_.bytes += bytes;
        const auto frame = static_cast<std::int64_t>(snapshot.frame());
        tally_.arrivals.push_back(wall_clock() - send_interval * frame / frames_per_snapshot);
    }

    int poller_ = checked(::epoll_create1(0), "epoll_create1");
    std::deque<LoadClient> clients_;
    std::vector<epoll_event> events_;
    LoadClient::OnSnapshot on_snapshot_ = std::bind_front(&Load::handle_snapshot, this);
    Clock::time_point start_ = Clock::now();
    std::size_t steps_ = 0;
    /// As the first client got them, by frame and base.
    std::map<std::pair<std::uint64_t, std::uint32_t>, std::string> chunks_;
    Tally tally_;
};

void measure(std::uint16_t port, pid_t server, std::size_t clients, Duration duration, bool as_players) {
    const auto memory_before = memory_bytes_of(server);
    Load load;
    load.join(port, clients, as_players);
    load.run_for(warm_up);

    const auto inputs_before = load.inputs_applied();
    const auto cpu_before = cpu_time_of(server);
    auto [bytes, arrivals] = load.run_for(duration);
    const auto cpu = cpu_time_of(server) - cpu_before;

    if (arrivals.empty()) throw std::runtime_error("the snapshots stopped");
    std::ranges::sort(arrivals);
    std::cout << R"({"snapshots":)" << arrivals.size() << R"(,"bytes":)" << bytes  //
              << R"(,"inputsApplied":)" << load.inputs_applied() - inputs_before   //
              << R"(,"cpuNs":)" << cpu.count()                                     //
              << R"(,"memoryBytes":)" << memory_bytes_of(server) - memory_before   //
              << R"(,"p99ArrivalUs":)" << arrivals[arrivals.size() * 99 / 100].count() << "}\n";
}

}  // namespace
}  // namespace fanout

int main(int argc, char** argv) try {
    if (argc != 6)
        throw std::invalid_argument("usage: fanout_load PORT SERVER_PID CLIENTS SECONDS players|spectators");
    fanout::measure(static_cast<std::uint16_t>(std::stoi(argv[1])), std::stoi(argv[2]), std::stoul(argv[3]),
                    std::chrono::seconds{std::stoi(argv[4])}, std::string_view{argv[5]} == "players");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

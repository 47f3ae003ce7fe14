// Usage: swarm_load URL VIEWERS DRAWERS SECONDS
// Flies cameras over the game "swarm". Prints the line "measuring" once all have joined and settled, and
// then, after SECONDS, their totals as a line of JSON.

#include "clients/native/websocket.hpp"
#include "services/runtime/process.hpp"
#include "tests/bench/swarm/viewer.hpp"

#include <tickwire/client.hpp>

#include <algorithm>
#include <deque>
#include <iostream>

namespace tickwire::bench {
namespace {

using namespace std::chrono_literals;

constexpr Duration frame_interval = Duration{1s} / 60;
/// With more, the last would time out in the queue of a server that is busy.
constexpr std::size_t joining_at_once = 16;
/// Five times as many would need more than a core, and would fall behind.
constexpr std::size_t decoding_viewers = 100;
constexpr Duration patience = 120s;
/// For every camera to have reached the server, and its first keyframes to have come.
constexpr Duration settling_time = 1s;

/// A whole client, which draws every frame.
struct Drawer {
    Client client;
    Flight flight;
};

class Load {
public:
    Load(const std::string& url, std::size_t drawers)
        : dial_(websocket_dialer(io_, ServerUrl::from_base(url))) {
        while (drawers_.size() < drawers) {
            drawers_.push_back({Client{url, {.game = "swarm", .spectator = true}}, Flight{next_seed_++}});
            const Client& client = drawers_.back().client;
            if (!client.wait_until_joined(patience))
                throw std::runtime_error("could not join: " + client.closure().reason);
        }
    }

    void gather(std::size_t viewers) {
        const TimePoint give_up = Client::now() + patience;
        for (std::size_t watching = 0; watching < viewers;) {
            if (Client::now() > give_up) throw std::runtime_error("some viewers got no snapshot in time");
            while (viewers_.size() < std::min(viewers, watching + joining_at_once))
                viewers_.emplace_back(dial_, Flight{next_seed_++}, viewers_.size() < decoding_viewers,
                                      tally_);
            play_frame();
            watching = static_cast<std::size_t>(std::ranges::count_if(viewers_, &Viewer::is_watching));
        }
        play_for(settling_time);
    }

    void measure(Duration duration) {
        tally_ = {};
        frames_ = drawn_ = 0;
        std::cout << "measuring\n" << std::flush;
        const Duration elapsed = play_for(duration);
        std::cout << R"({"seconds":)" << to_seconds(elapsed) << R"(,"snapshots":)" << tally_.snapshots
                  << R"(,"chunks":)" << tally_.chunks << R"(,"rows":)" << tally_.rows << R"(,"bytes":)"
                  << tally_.bytes << R"(,"looks":)" << tally_.looks << R"(,"seen":)" << tally_.seen
                  << R"(,"frames":)" << frames_ << R"(,"drawn":)" << drawn_ << "}\n"
                  << std::flush;
    }

private:
    Duration play_for(Duration duration) {
        const TimePoint start = Client::now();
        while (Client::now() - start < duration) play_frame();
        return Client::now() - start;
    }

    void play_frame() {
        const TimePoint now = Client::now();
        for (auto& [client, flight] : drawers_) {
            if (const auto error = client.set_camera(flight.at(now)))
                throw std::runtime_error(error->message);
            if (client.state() != ConnectionState::joined || client.stats().keyframes_requested > 0)
                throw std::runtime_error("a drawing client lost its connection, or got a damaged snapshot");
            drawn_ += client.sample(now).entities.size();
            ++frames_;
        }
        io_.run_for(frame_interval);
    }

    boost::asio::io_context io_{1};
    Dialer dial_;
    std::uint64_t next_seed_ = 0;
    Tally tally_;
    std::uint64_t frames_ = 0;
    std::uint64_t drawn_ = 0;
    std::vector<Drawer> drawers_;
    std::deque<Viewer> viewers_;
};

}  // namespace
}  // namespace tickwire::bench

int main(int argc, char** argv) {
    try {
        if (argc != 5) throw std::invalid_argument("usage: swarm_load URL VIEWERS DRAWERS SECONDS");
        tickwire::process::raise_descriptor_limit();
        tickwire::bench::Load load{argv[1], std::stoul(argv[3])};
        load.gather(std::stoul(argv[2]));
        load.measure(std::chrono::seconds{std::stol(argv[4])});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

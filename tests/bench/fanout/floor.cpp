// The least that a server can do: one `send` and one `recv` for each client and snapshot. It parses nothing,
// and trusts that a short write never happens, which the load client would notice.
// Usage: fanout_floor PAUSE_MS. It sleeps so long between looks at its sockets; with 0, each message wakes
// it.

#include "tests/bench/fanout/posix.hpp"
#include "tests/bench/fanout/work.hpp"

#include <tickwire/v1/client.pb.h>

#include <unistd.h>

#include <array>
#include <span>
#include <thread>
#include <vector>

namespace fanout {
namespace {

using Clock = std::chrono::steady_clock;

std::string snapshot_frame(std::uint64_t frame) {
    tickwire::v1::ServerMessage message;
    message.mutable_snapshot()->set_frame(frame);
    std::string& chunk = *message.mutable_snapshot()->add_chunks();
    while (message.ByteSizeLong() < snapshot_bytes) chunk += static_cast<char>(frame + chunk.size());
    const std::string payload = message.SerializeAsString();
    return std::string{'\x82', 126, static_cast<char>(payload.size() >> 8),
                       static_cast<char>(payload.size())} +
           payload;
}

class Floor {
public:
    Floor() {
        sockaddr_in address = loopback(0);
        socklen_t size = sizeof address;
        checked(::bind(listener_, reinterpret_cast<sockaddr*>(&address), size), "bind");
        checked(::listen(listener_, SOMAXCONN), "listen");
        checked(::getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
        watch(poller_, listener_, {.fd = listener_});
        std::cerr << "listening on 127.0.0.1:" + std::to_string(ntohs(address.sin_port)) + "\n";
    }

    void broadcast(std::string_view bytes) const {
        for (const int client : clients_) ::send(client, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    }

    void read(Clock::duration timeout) {
        const auto wait = static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count());
        const int count =
            ::epoll_wait(poller_, events_.data(), static_cast<int>(events_.size()), std::max(wait, 0));
        for (const epoll_event& event : std::span{events_}.first(std::max(count, 0))) {
            event.data.fd == listener_ ? accept() : discard(event.data.fd);
        }
    }

private:
    void accept() {
        constexpr std::string_view answer = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
        for (int client = 0; (client = ::accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK)) >= 0;) {
            send_at_once(client);
            checked(::send(client, answer.data(), answer.size(), MSG_NOSIGNAL), "send");
            watch(poller_, client, {.fd = client});
            clients_.push_back(client);
        }
    }

    void discard(int client) {
        if (::recv(client, input_.data(), input_.size(), 0) > 0) return;
        std::erase(clients_, client);
        ::close(client);
    }

    int listener_ = checked(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), "socket");
    int poller_ = checked(::epoll_create1(0), "epoll_create1");
    std::vector<int> clients_;
    std::array<epoll_event, 4096> events_{};
    std::array<char, 4096> input_{};
};

[[noreturn]] void serve(Clock::duration pause) {
    Floor floor;
    announce_frame_zero();
    Clock::time_point due = Clock::now();
    for (std::uint64_t frame = frames_per_snapshot;; frame += frames_per_snapshot) {
        due += send_interval;
        do {
            if (pause.count() > 0) std::this_thread::sleep_until(std::min(due, Clock::now() + pause));
            floor.read(due - Clock::now());
        } while (Clock::now() < due);
        floor.broadcast(snapshot_frame(frame));
    }
}

}  // namespace
}  // namespace fanout

int main(int argc, char** argv) try {
    if (argc != 2) throw std::invalid_argument("usage: fanout_floor PAUSE_MS");
    fanout::serve(std::chrono::milliseconds{std::stoi(argv[1])});
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

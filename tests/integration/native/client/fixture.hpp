#pragma once

#include "tests/integration/native/track.hpp"

#include <tickwire/client.hpp>

#include <gmock/gmock.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

namespace tickwire::track {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

inline std::string url_of(std::uint16_t port) {
    return "ws://127.0.0.1:" + std::to_string(port);
}

inline std::string read_line(FILE* output) {
    std::array<char, 512> line{};
    if (std::fgets(line.data(), line.size(), output) == nullptr)
        throw std::runtime_error("the program said nothing");
    return {line.data(), std::strcspn(line.data(), "\n")};
}

inline std::string mint_token(const std::string& flags) {
    const std::unique_ptr<FILE, int (*)(FILE*)> output{
        popen(("'" TRACK_SERVER "' token " + flags).c_str(), "r"), pclose};
    return read_line(output.get());
}

/// The real program, in a process of its own.
class TrackServer {
public:
    explicit TrackServer(const std::string& flags = "")
        : output_(popen(
              ("echo $$; exec '" TRACK_SERVER "' serve --port 0 --log-level off " + flags + " 2>&1").c_str(),
              "r")),
          pid_(std::stoi(read_line(output_))) {
        const std::string line = read_line(output_);
        port_ = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
    }

    ~TrackServer() {
        if (output_ != nullptr) stop();
    }

    [[nodiscard]] std::uint16_t port() const { return port_; }
    [[nodiscard]] std::string url() const { return url_of(port_); }

    /// Returns the wait status.
    int stop() {
        kill(pid_, SIGINT);
        return pclose(std::exchange(output_, nullptr));
    }

private:
    FILE* output_;
    pid_t pid_;
    std::uint16_t port_ = 0;
};

/// A client that draws, and remembers the events that it has seen.
struct Runner {
    explicit Runner(const std::string& url, ClientOptions options = {.game = "track"})
        : client(url, std::move(options)) {}

    void draw() {
        const Scene& scene = client.sample();
        EXPECT_FALSE(scene.events_lost);
        for (const Record& event : scene.events)
            (event.is(beat) ? beats : echoes).push_back(event.get(number));
        if (const Entity* drawn = scene.find(client.avatar())) avatar = *drawn;
    }

    void draw_until(const std::function<bool()>& condition) {
        for (const TimePoint limit = Client::now() + 30s; !condition(); std::this_thread::sleep_for(10ms)) {
            if (Client::now() > limit) throw std::runtime_error("waited in vain: " + client.closure().reason);
            draw();
        }
    }

    void appear() {
        draw_until([this] { return avatar.id() != 0; });
    }

    void predict() {
        client.set_prediction({.step = [](Entity& own, const Record& input, StepInfo info) {
            step(own, input, info.seconds);
        }});
    }

    void hold_speed(double value) {
        Record input{schema.input};
        input.set(speed, value);
        EXPECT_FALSE(client.set_input(input));
    }

    void send_echo(int value) {
        Record event{echo};
        event.set(number, value);
        EXPECT_FALSE(client.send(event));
    }

    [[nodiscard]] bool has_unbroken_beats() const {
        return std::ranges::adjacent_find(beats, [](int a, int b) { return b != a + 1; }) == beats.end();
    }

    Client client;
    Entity avatar{0, runner};
    std::vector<int> beats;
    std::vector<int> echoes;
};

class NativeClient : public ::testing::Test {
protected:
    TrackServer server;
};

}  // namespace tickwire::track

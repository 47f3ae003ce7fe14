#pragma once

#include <tickwire/v1/client.pb.h>

#include <cstdint>
#include <functional>
#include <string>

namespace fanout {

/// One connection of the load, cheap enough to share a machine with the server. It knows only as much of
/// WebSocket as these servers use, and throws at anything else. Its socket stays open until the program ends.
class LoadClient {
public:
    using OnSnapshot = std::function<void(const tickwire::v1::Snapshot&, std::size_t message_bytes)>;

    LoadClient(std::uint16_t port, bool is_player);

    /// Call it when the socket is readable.
    void read(const OnSnapshot& on_snapshot);
    /// Call it once, when the connection is open.
    void send_join();
    /// Acknowledges the snapshots, and adds an input if this is a player.
    void send_update();

    [[nodiscard]] int socket() const { return socket_; }
    [[nodiscard]] bool is_open() const { return is_open_; }
    [[nodiscard]] bool has_snapshots() const { return snapshots_ > 0; }
    [[nodiscard]] std::uint64_t inputs_applied() const { return inputs_applied_; }

private:
    /// These two return how many bytes they have used, which is 0 if more must come first.
    std::size_t read_handshake(std::string_view bytes);
    std::size_t read_frame(std::string_view bytes, const OnSnapshot& on_snapshot);
    void handle_message(std::string_view bytes, const OnSnapshot& on_snapshot);
    void send_frame(char opcode, std::string_view payload) const;
    void send(std::string_view bytes) const;

    int socket_;
    bool is_player_;
    bool is_open_ = false;
    bool has_joined_ = false;
    std::string unread_;
    std::uint64_t frame_ = 0;
    std::uint64_t snapshots_ = 0;
    std::uint64_t inputs_sent_ = 0;
    std::uint64_t inputs_applied_ = 0;
};

}  // namespace fanout

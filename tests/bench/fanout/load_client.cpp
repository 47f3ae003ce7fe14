#include "tests/bench/fanout/load_client.hpp"

#include "proto/codec/protocol.hpp"
#include "tests/bench/fanout/posix.hpp"

#include <array>
#include <stdexcept>

namespace fanout {
namespace {

namespace v1 = tickwire::v1;

// The first bytes of unfragmented frames.
constexpr char binary_frame = '\x82';
constexpr char close_frame = '\x88';
constexpr char ping_frame = '\x89';
constexpr char pong_frame = '\x8a';

void require(bool condition, const char* otherwise) {
    if (!condition) throw std::runtime_error(otherwise);
}

}  // namespace

LoadClient::LoadClient(std::uint16_t port, bool is_player)
    : socket_(checked(::socket(AF_INET, SOCK_STREAM, 0), "socket")), is_player_(is_player) {
    const sockaddr_in address = loopback(port);
    checked(::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");
    send_at_once(socket_);
    send(
        "GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n");
}

void LoadClient::read(const OnSnapshot& on_snapshot) {
    std::array<char, 16'384> bytes;
    const auto size = checked(::recv(socket_, bytes.data(), bytes.size(), 0), "recv");
    require(size > 0, "the server closed a socket");
    unread_.append(bytes.data(), static_cast<std::size_t>(size));
    while (const std::size_t used = is_open_ ? read_frame(unread_, on_snapshot) : read_handshake(unread_))
        unread_.erase(0, used);
}

void LoadClient::send_join() {
    has_joined_ = true;
    v1::ClientMessage message;
    message.mutable_join()->set_protocol_version(tickwire::protocol_version);
    message.mutable_join()->set_game("noise");
    message.mutable_join()->set_room("noise");
    message.mutable_join()->set_spectator(!is_player_);
    send_frame(binary_frame, message.SerializeAsString());
}

void LoadClient::send_update() {
    if (!has_snapshots() || !has_joined_) return;
    v1::ClientMessage message;
    v1::Update& update = *message.mutable_update();
    update.set_snapshots_received(snapshots_);
    if (is_player_) {
        update.mutable_inputs()->set_first(++inputs_sent_);
        v1::Input& input = *update.mutable_inputs()->add_items();
        input.set_seen(frame_ * 256);
        for (const int number : {71, -71}) input.mutable_values()->add_numbers(number);
    }
    send_frame(binary_frame, message.SerializeAsString());
}

std::size_t LoadClient::read_handshake(std::string_view bytes) {
    constexpr std::string_view blank_line = "\r\n\r\n";
    const std::size_t end = bytes.find(blank_line);
    if (end == std::string_view::npos) return 0;
    require(bytes.starts_with("HTTP/1.1 101"), "the server refused a handshake");
    is_open_ = true;
    return end + blank_line.size();
}

std::size_t LoadClient::read_frame(std::string_view bytes, const OnSnapshot& on_snapshot) {
    const auto byte = [&](std::size_t index) -> std::size_t {
        return static_cast<std::uint8_t>(bytes[index]);
    };
    if (bytes.size() < 2) return 0;
    require(byte(1) <= 126, "a frame is masked or too long");
    const std::size_t header = byte(1) == 126 ? 4 : 2;
    if (bytes.size() < header) return 0;
    const std::size_t length = header == 4 ? byte(2) * 256 + byte(3) : byte(1);
    if (bytes.size() < header + length) return 0;

    const std::string_view payload = bytes.substr(header, length);
    if (bytes[0] == close_frame)
        throw std::runtime_error("the server closed a connection: " + std::string{payload.substr(2)});
    if (bytes[0] == ping_frame) {
        send_frame(pong_frame, payload);
    } else {
        require(bytes[0] == binary_frame, "a frame is not a whole binary message");
        handle_message(payload, on_snapshot);
    }
    return header + length;
}

void LoadClient::handle_message(std::string_view bytes, const OnSnapshot& on_snapshot) {
    v1::ServerMessage message;
    require(message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())), "a message does not parse");
    if (!message.has_snapshot()) return;
    const v1::Snapshot& snapshot = message.snapshot();
    require(snapshot.frame() > frame_ || !has_snapshots(), "a snapshot came twice or out of order");
    frame_ = snapshot.frame();
    ++snapshots_;
    inputs_applied_ = snapshot.personal().last_input();
    require(inputs_applied_ <= inputs_sent_, "a snapshot confirms an input that was never sent");
    on_snapshot(snapshot, bytes.size());
}

void LoadClient::send_frame(char opcode, std::string_view payload) const {
    constexpr std::string_view mask = "mask";
    require(payload.size() < 126, "a message is too long for the load client");
    std::string frame{opcode, static_cast<char>(0x80 | payload.size())};
    frame += mask;
    for (std::size_t i = 0; i < payload.size(); ++i) frame += static_cast<char>(payload[i] ^ mask[i % 4]);
    send(frame);
}

void LoadClient::send(std::string_view bytes) const {
    checked(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send");
}

}  // namespace fanout

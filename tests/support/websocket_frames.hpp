#pragma once

#include "services/gateway/websocket/message_reader.hpp"

#include <string>
#include <vector>

namespace tickwire::test {

// A frame's first byte.
constexpr char whole_binary = '\x82';
constexpr char whole_text = '\x81';
constexpr char first_fragment = '\x02';
constexpr char last_fragment = '\x80';
constexpr char ping_frame = '\x89';
constexpr char closing_frame = '\x88';

/// As a client sends it. The payload is under 64 KiB.
inline std::string client_frame(char first_byte, std::string_view payload) {
    const std::size_t size = payload.size();
    std::string frame{first_byte, static_cast<char>(0x80 | std::min<std::size_t>(size, 126))};
    if (size >= 126) frame += {static_cast<char>(size >> 8), static_cast<char>(size)};
    const std::string_view mask = "mask";
    frame += mask;
    for (std::size_t i = 0; i < size; ++i) frame += static_cast<char>(payload[i] ^ mask[i % mask.size()]);
    return frame;
}

/// A reader that notes all that it reports, and ignores bytes after its end.
class ReaderTranscript final : MessageReader::Listener {
public:
    static constexpr std::size_t max_message_bytes = 5000;

    explicit ReaderTranscript(ParserPool& pool) : reader(pool, *this, max_message_bytes) {}

    void read(std::string_view bytes) {
        if (!end) end = reader.read(bytes);
    }

    MessageReader reader;
    std::vector<std::string> lines;
    std::optional<MessageReader::End> end;

private:
    void handle_message(std::string_view message, bool is_text) override {
        lines.push_back((is_text ? "text " : "") + std::string{message});
    }
    void handle_control_frame() override { lines.emplace_back("control"); }
    void handle_output(std::string_view bytes) override { lines.push_back("out " + std::string{bytes}); }
};

}  // namespace tickwire::test

#pragma once

#include "services/gateway/tcp/socket.hpp"

#include <array>
#include <optional>
#include <stdexcept>
#include <string>

namespace tickwire::test {

inline constexpr Duration patience = std::chrono::seconds{60};

/// A TCP client that shows the bytes on the wire. It reads only when asked, and runs the loop meanwhile.
class RawClient {
public:
    RawClient(EventLoop& loop, const Endpoint& server) : loop_(loop), socket_(loop.executor()) {
        socket_.connect(server);
    }

    void write(std::string_view bytes) { socket_.send(boost::asio::buffer(bytes)); }
    void close() { socket_.close(); }

    /// Fewer bytes only if the connection ends first.
    std::string read(std::size_t size) {
        while (input_.size() < size && receive()) {
        }
        std::string bytes = input_.substr(0, size);
        input_.erase(0, size);
        return bytes;
    }

    std::string read_through(std::string_view end) {
        while (input_.find(end) == std::string::npos) {
            if (!receive()) return read_to_end();
        }
        return read(input_.find(end) + end.size());
    }

    std::string read_to_end() { return read(std::string::npos); }

private:
    /// Returns whether the connection is still open.
    bool receive() {
        std::array<char, 65'536> chunk;
        std::optional<ErrorCode> outcome;
        socket_.async_read_some(boost::asio::buffer(chunk), [&](ErrorCode error, std::size_t size) {
            input_.append(chunk.data(), size);
            outcome = error;
        });
        if (!loop_.run_until([&] { return outcome.has_value(); }, patience)) {
            throw std::runtime_error("the server neither wrote nor closed");
        }
        return !*outcome;
    }

    EventLoop& loop_;
    Socket socket_;
    std::string input_;
};

/// A server's close frame, spelled out.
inline std::string close_frame(int code, const std::string& reason) {
    return std::string{'\x88', static_cast<char>(2 + reason.size()), static_cast<char>(code / 256),
                       static_cast<char>(code % 256)} +
           reason;
}

}  // namespace tickwire::test

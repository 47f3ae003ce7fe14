#pragma once

#include "services/runtime/event_loop.hpp"

#include <tickwire/closure.hpp>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include <memory>
#include <optional>
#include <string_view>

namespace tickwire {

using UpgradeRequest = boost::beast::http::request<boost::beast::http::empty_body>;

class FrameParser;

/// Beast's parser takes 3 KB, and remembers nothing between two messages. So the readers of a thread share
/// one, which stays in the CPU's cache, and a reader has its own only while part of a message is missing.
class ParserPool {
public:
    explicit ParserPool(Executor executor);
    ~ParserPool();

private:
    friend class MessageReader;

    Executor executor_;
    std::unique_ptr<FrameParser> spare_;
};

/// Turns the bytes from one WebSocket client into messages, with no I/O.
class MessageReader {
public:
    class Listener {
    public:
        virtual ~Listener() = default;

        /// The bytes live only during the call.
        virtual void handle_message(std::string_view message, bool is_text) = 0;
        /// A ping, a pong or a close frame has come.
        virtual void handle_control_frame() = 0;
        /// Bytes to send as they are: the handshake's answer, or a pong.
        virtual void handle_output(std::string_view bytes) = 0;
    };

    /// Why no more can be read.
    struct End {
        /// The client's own code if it sent a close frame, which is 0 if it gave none. Otherwise what to tell
        /// the client about its mistake.
        Closure closure;
        bool is_violation = false;
    };

    /// The pool and the listener must outlive the reader.
    MessageReader(ParserPool& pool, Listener& listener, std::size_t max_message_bytes);
    ~MessageReader();

    /// Answers the handshake. False if the answer is a refusal.
    [[nodiscard]] bool accept(const UpgradeRequest& request);
    /// Follows an `accept` that has succeeded. Do not call it again after an end.
    [[nodiscard]] std::optional<End> read(std::string_view bytes);

    void set_max_message_bytes(std::size_t bytes) { max_message_bytes_ = bytes; }
    [[nodiscard]] bool has_own_parser() const { return parser_ != nullptr; }

private:
    friend FrameParser;

    ParserPool& pool_;
    Listener& listener_;
    std::size_t max_message_bytes_;
    std::unique_ptr<FrameParser> parser_;
};

}  // namespace tickwire

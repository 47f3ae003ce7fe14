#pragma once

#include "services/runtime/event_loop.hpp"

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/execution.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/role.hpp>

#include <functional>
#include <string_view>

namespace tickwire {

/// The layer beneath Beast's WebSocket stream, which makes of it a parser with no I/O. One read may be
/// pending, and it runs only inside `feed`.
class MemoryStream {
public:
    /// Hands what Beast posts to `feed`, and not to the event loop.
    class executor_type {
    public:
        explicit executor_type(MemoryStream& stream) : stream_(&stream) {}

        template <class Function>
        void execute(Function function) const {
            stream_->continue_with(std::move(function));
        }
        [[nodiscard]] boost::asio::execution_context& query(
            boost::asio::execution::context_t /*property*/) const noexcept {
            return stream_->context_;
        }
        [[nodiscard]] static constexpr auto query(boost::asio::execution::blocking_t /*property*/) noexcept {
            return boost::asio::execution::blocking_t::never;
        }
        bool operator==(const executor_type&) const noexcept = default;

    private:
        MemoryStream* stream_;
    };

    /// Each call of `write` has a whole frame or handshake. The context only holds Beast's unused timer.
    MemoryStream(boost::asio::io_context& context, std::function<void(std::string_view)> write)
        : context_(context), write_(std::move(write)) {}
    MemoryStream(const MemoryStream&) = delete;
    MemoryStream& operator=(const MemoryStream&) = delete;

    /// Returns once Beast has taken all the bytes and waits for more, or has stopped reading.
    void feed(std::string_view bytes) {
        input_ = bytes;
        while (next_ && !(needs_input_ && input_.empty())) {
            // Swapped, because in Boost 1.81 each move of a handler wraps it in one more layer.
            Continuation next;
            next.swap(next_);
            needs_input_ = false;
            next();
        }
    }

    [[nodiscard]] executor_type get_executor() { return executor_type{*this}; }

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler handler) {
        needs_input_ = true;
        continue_with([this, buffers, handler = std::move(handler)]() mutable {
            const std::size_t bytes = boost::asio::buffer_copy(buffers, boost::asio::buffer(input_));
            input_.remove_prefix(bytes);
            std::move(handler)(ErrorCode{}, bytes);
        });
    }

    template <class Buffers>
    std::size_t write_some(const Buffers& buffers, ErrorCode& error) {
        const std::string bytes = boost::beast::buffers_to_string(buffers);
        write_(bytes);
        error = {};
        return bytes.size();
    }

    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler handler) {
        ErrorCode never;
        const std::size_t bytes = write_some(buffers, never);
        continue_with(boost::beast::bind_front_handler(std::move(handler), never, bytes));
    }

    // Beast's synchronous `accept` requires these to be declared, but does not call them.
    std::size_t write_some(const auto& buffers);
    std::size_t read_some(const auto& buffers);
    std::size_t read_some(const auto& buffers, ErrorCode& error);

    template <class Handler>
    friend void async_teardown(boost::beast::role_type /*role*/, MemoryStream& stream, Handler&& handler) {
        stream.continue_with(boost::beast::bind_front_handler(std::forward<Handler>(handler), ErrorCode{}));
    }

    friend void beast_close_socket(MemoryStream& /*stream*/) {}

private:
    using Continuation = boost::asio::any_completion_handler<void()>;

    template <class Function>
    void continue_with(Function function) {
        // The lambda hides the function's executor, which the erased handler would have to copy.
        Continuation{[function = std::move(function)]() mutable { std::move(function)(); }}.swap(next_);
    }

    boost::asio::io_context& context_;
    std::function<void(std::string_view)> write_;
    std::string_view input_;
    Continuation next_;
    bool needs_input_ = false;
};

}  // namespace tickwire

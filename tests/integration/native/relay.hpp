#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

#include <array>
#include <list>
#include <thread>

namespace tickwire::test {

/// Passes TCP connections on to a loopback port, from its own thread. Destroying it cuts them all.
class Relay {
public:
    /// Listens on `port`, or on a free one.
    explicit Relay(std::uint16_t target, std::uint16_t port = 0)
        : target_(loopback(target)),
          acceptor_(io_, loopback(port)),
          port_(acceptor_.local_endpoint().port()) {
        accept();
        thread_ = std::jthread{[this] { io_.run(); }};
    }

    ~Relay() { io_.stop(); }

    [[nodiscard]] std::uint16_t port() const { return port_; }

private:
    using Tcp = boost::asio::ip::tcp;
    using ErrorCode = boost::system::error_code;

    struct End {
        Tcp::socket socket;
        std::array<char, 4096> chunk{};
    };

    static Tcp::endpoint loopback(std::uint16_t port) {
        return {boost::asio::ip::address_v4::loopback(), port};
    }

    void accept() {
        acceptor_.async_accept([this](ErrorCode error, Tcp::socket socket) {
            if (error) return;
            End& outer = ends_.emplace_back(End{std::move(socket)});
            End& inner = ends_.emplace_back(End{Tcp::socket{io_}});
            inner.socket.connect(target_);
            pump(outer, inner);
            pump(inner, outer);
            accept();
        });
    }

    static void pump(End& from, End& to) {
        from.socket.async_read_some(boost::asio::buffer(from.chunk), [&](ErrorCode error, std::size_t size) {
            if (!error) boost::asio::write(to.socket, boost::asio::buffer(from.chunk, size), error);
            error ? to.socket.close() : pump(from, to);
        });
    }

    boost::asio::io_context io_;
    Tcp::endpoint target_;
    Tcp::acceptor acceptor_;
    std::uint16_t port_;
    std::list<End> ends_;
    std::jthread thread_;
};

}  // namespace tickwire::test

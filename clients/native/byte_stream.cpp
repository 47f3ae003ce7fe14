#include "clients/native/byte_stream.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>

namespace tickwire {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// Shared by all connections, since loading the authorities takes tens of milliseconds.
asio::ssl::context& tls_context() {
    static asio::ssl::context context = [] {
        asio::ssl::context made{asio::ssl::context::tls_client};
        SSL_CTX_set_min_proto_version(made.native_handle(), TLS1_2_VERSION);
        made.set_default_verify_paths();
        made.set_verify_mode(asio::ssl::verify_peer);
        return made;
    }();
    return context;
}

/// Hides the handler's type-erased executor and allocator from Asio. With one thread they change nothing.
auto plain(ByteStream::Transferred done) {
    return [done = std::move(done)](error_code error, std::size_t size) mutable { done(error, size); };
}

}  // namespace

class ByteStream::Impl {
public:
    Impl(asio::io_context& io, ServerUrl url) : url_(std::move(url)), resolver_(io), socket_(io) {
        if (url_.secure) tls_.emplace(socket_, tls_context());
    }

    void connect(Connected done) {
        resolver_.async_resolve(url_.host, url_.port, tcp::resolver::numeric_service,
                                std::bind_front(&Impl::handle_resolve, this, std::move(done)));
    }

    void read_some(asio::mutable_buffer buffer, Transferred done) {
        if (tls_) return tls_->async_read_some(buffer, plain(std::move(done)));
        socket_.async_read_some(buffer, plain(std::move(done)));
    }

    void write_all(std::string bytes, Transferred done) {
        writing_ = std::move(bytes);
        if (tls_) return asio::async_write(*tls_, asio::buffer(writing_), plain(std::move(done)));
        asio::async_write(socket_, asio::buffer(writing_), plain(std::move(done)));
    }

    void close() {
        closed_ = true;
        resolver_.cancel();
        error_code ignored;
        std::ignore = socket_.close(ignored);
    }

private:
    void handle_resolve(const Connected& done, error_code error,
                        const tcp::resolver::results_type& addresses) {
        // A look-up that is under way cannot be cancelled.
        if (closed_) error = asio::error::operation_aborted;
        if (error) return done(Error{"cannot find the host: " + error.message()});
        asio::async_connect(socket_, addresses, [this, done](error_code result, const tcp::endpoint&) {
            handle_connect(done, result);
        });
    }

    void handle_connect(const Connected& done, error_code error) {
        if (!error) error = socket_.set_option(tcp::no_delay{true}, error);
        if (error) return done(Error{error.message()});
        if (!tls_) return done(std::nullopt);
        if (!name_the_host()) return done(Error{"TLS cannot use the host's name"});
        tls_->async_handshake(asio::ssl::stream_base::client,
                              std::bind_front(&Impl::handle_handshake, this, done));
    }

    /// Says whose certificate to expect, and asks for it through SNI, which does not allow addresses.
    bool name_the_host() {
        SSL* const ssl = tls_->native_handle();
        const char* const host = url_.host.c_str();
        if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host) == 1) return true;
        return SSL_set1_host(ssl, host) == 1 && SSL_set_tlsext_host_name(ssl, host) == 1;
    }

    void handle_handshake(const Connected& done, error_code error) {
        if (!error) return done(std::nullopt);
        const long verdict = SSL_get_verify_result(tls_->native_handle());
        if (verdict == X509_V_OK) return done(Error{"the TLS handshake failed: " + error.message()});
        done(Error{std::string{"its certificate is not trusted: "} + X509_verify_cert_error_string(verdict)});
    }

    ServerUrl url_;
    tcp::resolver resolver_;
    tcp::socket socket_;
    std::optional<asio::ssl::stream<tcp::socket&>> tls_;
    std::string writing_;
    bool closed_ = false;
};

ByteStream::ByteStream(asio::io_context& io, ServerUrl url)
    : impl_(std::make_unique<Impl>(io, std::move(url))) {}

ByteStream::~ByteStream() = default;

void ByteStream::connect(Connected done) {
    impl_->connect(std::move(done));
}

void ByteStream::read_some(asio::mutable_buffer buffer, Transferred done) {
    impl_->read_some(buffer, std::move(done));
}

void ByteStream::write_all(std::string bytes, Transferred done) {
    impl_->write_all(std::move(bytes), std::move(done));
}

void ByteStream::close() {
    impl_->close();
}

}  // namespace tickwire

#pragma once

#include <tickwire/closure.hpp>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace tickwire {

/// One attempt to connect to a server, and the connection that comes of it. It lives on one thread.
class Transport {
public:
    /// Is never called from within `send` or `close`, nor after `close` or `handle_close`.
    class Listener {
    public:
        virtual void handle_open() = 0;
        /// The bytes are valid during the call.
        virtual void handle_message(std::string_view bytes) = 0;
        /// Also for a connection that could not be opened.
        virtual void handle_close(Closure closure) = 0;

    protected:
        ~Listener() = default;
    };

    virtual ~Transport() = default;

    /// Only after `handle_open`.
    virtual void send(std::string message) = 0;

    /// Finishes by itself, within a second, even if its owner lets go of it.
    virtual void close(const Closure& closure) = 0;
};

/// Starts to connect. The listener must outlive the transport, or close it.
using Dialer = std::function<std::shared_ptr<Transport>(Transport::Listener&)>;

}  // namespace tickwire

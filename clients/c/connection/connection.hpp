#pragma once

#include "clients/c/boundary/arguments.hpp"
#include "clients/c/boundary/handles.hpp"

#include <string>
#include <variant>

namespace tickwire {
class LinkedCore;
class LobbyCore;
}  // namespace tickwire

namespace tickwire::capi {

/// What a `tickwire_connection` stands for: an object whose core needs a socket. The two share one handle.
struct Connection : Object {
    static constexpr const char* noun = "connection";

    /// The path to connect to.
    [[nodiscard]] virtual const char* route() const = 0;
    [[nodiscard]] virtual std::variant<LinkedCore*, LobbyCore*> driven_core() = 0;

    MonotonicTime socket_time;
    /// What the last command lent.
    std::string command_data;
};

}  // namespace tickwire::capi

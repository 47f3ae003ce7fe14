#pragma once

#include "clients/c/client/options.hpp"
#include "clients/c/connection/connection.hpp"
#include "clients/lobby/lobby_core.hpp"

#include <tickwire/limits.hpp>
#include <tickwire/text_map.hpp>

namespace tickwire::capi {

/// What a room watch and a queue have in common.
template <class Core>
class LobbyObject : public Connection {
public:
    template <class... Arguments>
    explicit LobbyObject(Arguments&&... arguments) : core(std::forward<Arguments>(arguments)...) {}

    [[nodiscard]] const char* route() const override { return Core::route; }
    [[nodiscard]] std::variant<LinkedCore*, LobbyCore*> driven_core() override { return &core; }

    Core core;

protected:
    /// A status with only the connection's part filled in. Lends the reason.
    template <class Status>
    [[nodiscard]] Status connection_status() {
        close_reason_ = core.closure().reason;
        return {.state = static_cast<tickwire_connection_state>(core.state()),
                .close_code = static_cast<std::int32_t>(core.closure().code),
                .close_reason = close_reason_.c_str()};
    }

private:
    std::string close_reason_;
};

/// For a filter or a ticket's options, which have the limits of a room's metadata.
[[nodiscard]] inline TextMap text_map_of(tickwire_options options, const char* name) {
    TextMap texts;
    for (JoinOption& option : from_c(options, limits::metadata, name))
        texts[option.name] = std::move(option.value);
    return texts;
}

}  // namespace tickwire::capi

#include <tickwire/find_match.hpp>

#include "clients/lobby/queue_core.hpp"
#include "clients/native/lobby/lobby_shell.hpp"

#include <stdexcept>

namespace tickwire {

std::optional<ClientOptions> find_match(std::string_view url, const FindMatchOptions& options) {
    ServerUrl server = ServerUrl::from_base(url);
    server.socket_route = QueueCore::route;
    QueueCore queue{options, QueueCore::random_key()};
    const auto renew_token = [&] {
        try {
            if (options.token_source) queue.set_token(options.token_source());
        } catch (const std::exception& error) {
            throw std::runtime_error(std::string{"the token source failed: "} + error.what());
        }
    };
    const auto report_progress = [&] {
        const std::optional<QueueProgress> progress = queue.take_progress();
        if (progress && options.on_progress) options.on_progress(*progress);
    };
    LobbyShell{queue, server, {renew_token, report_progress}}.run(options.stop);

    if (options.stop.stop_requested()) return std::nullopt;
    if (auto match = queue.match()) return match;
    throw std::runtime_error("cannot find a match at " + server.authority + ": " + queue.closure().reason);
}

}  // namespace tickwire

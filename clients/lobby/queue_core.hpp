#pragma once

#include "clients/lobby/lobby_core.hpp"

#include <tickwire/lobby_options.hpp>

#include <utility>

namespace tickwire {

/// Waits in one of a game's queues, through lost connections. Once it has a `match`, it closes with `normal`.
/// `leave` cancels the wait.
///
/// Its clock should go on while the machine sleeps, or it cannot keep to `max_outage`.
class QueueCore final : public LobbyCore {
public:
    static constexpr const char* route = "/queue";
    /// Longer than the gateway waits for the matcher or for a room.
    static constexpr Duration max_silence = std::chrono::seconds{15};
    static constexpr Duration max_retry_delay = std::chrono::seconds{1};
    /// Without news for this long, asking again could earn a second match: the server remembers one for a
    /// minute.
    static constexpr Duration max_outage = std::chrono::seconds{30};

    /// For a shell to pass to the constructor. It reads the system's source of randomness.
    [[nodiscard]] static std::string random_key();

    /// `key` is a secret of 16 to 64 characters, which names the ticket and then the reserved seat. The
    /// options' functions and `stop` are the shell's to use.
    QueueCore(FindMatchOptions options, std::string key);

    /// For the next connection, those after it, and the match.
    void set_token(std::string token) { options_.token = std::move(token); }

    /// The latest, if any has come since the last call.
    [[nodiscard]] std::optional<QueueProgress> take_progress() { return std::exchange(progress_, {}); }
    /// The options with which a client takes the seat that has been reserved.
    [[nodiscard]] std::optional<ClientOptions> match() const;

private:
    std::string next_request() override;
    void handle_answer(std::string_view bytes) override;
    [[nodiscard]] bool retries_first_failure(CloseCode code) const override;

    FindMatchOptions options_;
    std::string key_;
    bool has_asked_ = false;
    std::optional<QueueProgress> progress_;
    /// Empty until there is a match.
    std::string room_;
};

}  // namespace tickwire

#pragma once

#include <tickwire/text_map.hpp>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tickwire {

/// A client's request to enter a room. A Game may keep a copy and answer later, on the room's thread. Only
/// the first answer counts. An answer is ignored once the client has gone or has waited 10 s.
class JoinRequest {
public:
    /// Sent by the client, so trust them no more than any other input. `accept` copies them to
    /// `Player::options`, so a Game can first add what it has looked up.
    TextMap options;
    /// The claims of the client's token, which the server has verified: "sub" names the player. A claim that
    /// is not a string is given as JSON. Empty if the server has no secret.
    TextMap claims;
    bool is_spectator = false;
    /// For the Game to set before `accept`: a player's first `Player::groups`, or a spectator's groups.
    std::vector<std::string> groups;
    /// Likewise: a spectator sees all that `Game::can_see` governs, and can look anywhere in a strict view.
    bool sees_all = false;

    void accept() const { answer_(*this, std::nullopt); }
    /// The client is given the reason.
    void refuse(std::string reason) const { answer_(*this, std::move(reason)); }

private:
    friend class Players;

    std::function<void(const JoinRequest&, std::optional<std::string> refusal)> answer_;
};

}  // namespace tickwire

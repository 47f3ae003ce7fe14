#pragma once

#include "services/bus/member.hpp"

#include <tickwire/join_request.hpp>
#include <tickwire/state.hpp>

#include <functional>
#include <optional>
#include <string>
#include <variant>

/// What a Game asks of its room. Each is carried out after the Game has returned, so that the Game is never
/// called from inside itself.
namespace tickwire::command {

struct Answer {
    MemberKey member;
    TextMap options;
    TextMap claims;
    std::optional<std::string> refusal;
};

struct Send {
    /// 0 for all.
    PlayerId recipient = 0;
    Record event;
};

struct Kick {
    PlayerId player = 0;
    std::string reason;
};

struct Lock {
    bool is_locked = false;
};

struct Close {
    std::string reason;
    /// No last snapshot will come.
    bool is_immediate = false;
};

/// Runs on another thread, and returns what is then to run on the room's.
using Job = std::function<std::function<void()>()>;

using Any = std::variant<Answer, Send, Kick, Lock, Close, Job>;

}  // namespace tickwire::command

#pragma once

#include "proto/model/member.hpp"

#include <tickwire/join_request.hpp>
#include <tickwire/state.hpp>

#include <functional>
#include <optional>
#include <string>
#include <variant>

/// What a Game asks of its room. The room carries out each command after the Game has returned, so that the
/// Game is never re-entered.
namespace tickwire::command {

/// The verdict on a JoinRequest.
struct Answer {
    MemberKey member;
    TextMap options;
    TextMap claims;
    std::optional<std::string> refusal;
    std::vector<std::string> groups;
    bool sees_all = false;
};

struct Send {
    /// 0 for every member.
    PlayerId recipient = 0;
    Record event;
    /// If not empty, the event is for this group.
    std::string group;
};

/// A host's answer to a Request. A local Game's answer needs no command.
struct Reply {
    PlayerId player = 0;
    std::uint64_t request = 0;
    Record values;
    std::optional<std::string> failure;
};

/// Sets one of a host's timers, or cancels it if it has no due frame.
struct SetTimer {
    std::string name;
    std::optional<Frame> due;
    Record data;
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
    /// Close at once, with no last snapshot.
    bool is_immediate = false;
    bool erases_save = false;
};

/// A host will not run a new room with its options.
struct RefuseOptions {
    std::string reason;
};

/// Runs on another thread, and returns a continuation to run on the room's thread.
using Job = std::function<std::function<void()>()>;

using Any = std::variant<Answer, Send, Reply, SetTimer, Kick, Lock, Close, RefuseOptions, Job>;

}  // namespace tickwire::command

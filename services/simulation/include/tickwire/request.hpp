#pragma once

#include <tickwire/state.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace tickwire {

class OpenRequests;

/// A request from a player, whose client waits for the answer. A Game may keep a copy and answer later, on
/// the room's thread. Only the first answer counts, and an answer is ignored once the player has left.
class Request {
public:
    /// One of `Schema::requests`.
    RequestKind kind;
    /// A record of `kind.args`. The values are finite and within their properties' ranges.
    Record args;

    /// The client gets the reply with the next snapshot. Values that are not of `kind.reply`, that fail
    /// `check` or that exceed `limits::reply_bytes` are a `misuse`, which leaves the request unanswered.
    void reply(const Record& values) const;
    /// Replies with values that are all zero or empty.
    void reply() const { reply(Record{kind.reply}); }
    /// The client is given the message, cut to `limits::string_bytes`.
    void fail(const std::string& message) const;

private:
    friend class OpenRequests;
    friend class TurnWriter;

    std::weak_ptr<OpenRequests> room_;
    PlayerId player_ = 0;
    std::uint64_t number_ = 0;
};

}  // namespace tickwire

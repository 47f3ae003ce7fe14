#include "services/gateway/placing/room_commands.hpp"

#include "proto/model/detail.hpp"
#include "services/bus/room_command.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

/// The unanswered commands to one room, and the session that carries them.
class RoomCommands::Line final : private RoomLink::Listener {
public:
    Line(RoomCommands& commands, RoomAddress address)
        : commands_(commands), link_(commands.context_, std::move(address), *this) {}

    void send(v1::RoomCommand command, Done done, TimePoint now) {
        const std::uint64_t id = ++commands_.last_command_;
        Pending& pending = pending_[id] = {.done = std::move(done), .deadline = now + timeout};
        pending.request.set_connection(id);
        *pending.request.mutable_command() = std::move(command);
        ++commands_.pending_count_;
        link_.send(pending.request);
        flush(now);
    }

    void advance(TimePoint now) {
        while (!is_idle() && pending_.begin()->second.deadline <= now)
            finish(pending_.begin()->first, {Closure{CloseCode::unavailable, "the room does not answer"}},
                   now);
        if (!is_idle()) flush(now);
    }

    [[nodiscard]] bool is_idle() const { return pending_.empty(); }

private:
    struct Pending {
        v1::Request request;
        Done done;
        TimePoint deadline;
    };

    void handle_new_session(TimePoint /*now*/) override {
        for (const auto& [id, pending] : pending_) link_.send(pending.request);
    }

    void handle_reply(const v1::Reply& reply, TimePoint now) override {
        // The line may be gone before a delayed ack is due, and a room that has ended waits for its acks.
        link_.hurry_ack();
        if (!reply.has_outcome()) return;
        const v1::CommandOutcome& answer = reply.outcome();
        Outcome outcome{.was_open = answer.was_open()};
        if (answer.code() != 0) outcome.failure = {static_cast<CloseCode>(answer.code()), answer.reason()};
        finish(reply.connection(), outcome, now);
    }

    void handle_room_update(v1::RoomMessage& /*message*/, TimePoint /*now*/) override {}

    void handle_refusal(const Closure& closure, TimePoint now) override {
        // The callers may send more.
        const std::uint64_t last = commands_.last_command_;
        while (!is_idle() && pending_.begin()->first <= last) finish(pending_.begin()->first, {closure}, now);
    }

    void handle_not_found(TimePoint asked_at, TimePoint now) override {
        const std::uint64_t last = commands_.last_command_;
        const Closure missing{CloseCode::room_not_found, "there is no room '" + link_.address().room + "'"};
        while (!is_idle() && pending_.begin()->first <= last && !creates(*pending_.begin()) &&
               pending_.begin()->second.deadline - timeout <= asked_at)
            finish(pending_.begin()->first, {missing}, now);
    }

    static bool creates(const std::pair<const std::uint64_t, Pending>& entry) {
        return entry.second.request.command().has_create();
    }

    void flush(TimePoint now) {
        link_.flush(now);
        if (link_.is_silent(now)) link_.request_owner(now, std::ranges::none_of(pending_, creates));
    }

    void finish(std::uint64_t id, const Outcome& outcome, TimePoint now) {
        const auto node = pending_.extract(id);
        if (!node) return;
        --commands_.pending_count_;
        node.mapped().done(outcome, now);
    }

    RoomCommands& commands_;
    std::map<std::uint64_t, Pending> pending_;
    RoomLink link_;
};

RoomCommands::RoomCommands(Bus& bus, Directory& directory, std::uint64_t id) : context_{bus, directory, id} {}

RoomCommands::~RoomCommands() = default;

void RoomCommands::send(const RoomAddress& address, v1::RoomCommand command, Done done, TimePoint now) {
    if (auto refusal = check(address, command)) {
        refused_.emplace_back(std::move(done), *std::move(refusal));
        return;
    }
    std::unique_ptr<Line>& line = lines_[address];
    if (!line) line = std::make_unique<Line>(*this, address);
    line->send(std::move(command), std::move(done), now);
}

void RoomCommands::advance(TimePoint now) {
    for (const auto& [done, closure] : std::exchange(refused_, {})) done({closure}, now);
    for (const auto& [address, line] : lines_) line->advance(now);
    std::erase_if(lines_, [](const auto& entry) { return entry.second->is_idle(); });
}

std::optional<Closure> RoomCommands::check(const RoomAddress& address, const v1::RoomCommand& command) const {
    if (!is_valid_name(address.game) || !is_valid_name(address.room))
        return Closure{CloseCode::invalid_name, std::string{"bad game or room name: "} + name_rule};
    if (auto flaw = check_command(command)) return flaw;
    if (pending_count_ >= max_pending)
        return Closure{CloseCode::unavailable, "too many commands are waiting for their rooms"};
    const Directory& directory = context_.directory;
    if (directory.serves(address.game) || directory.catalog().find(address)) return std::nullopt;
    if (directory.has_active_simulation() && !directory.games().contains(address.game))
        return Closure{CloseCode::unknown_game, "there is no game '" + address.game + "'"};
    return Closure{CloseCode::unavailable, "no simulation or host is running this game"};
}

}  // namespace tickwire

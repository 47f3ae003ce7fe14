#pragma once

#include <tickwire/limits.hpp>
#include <tickwire/state.hpp>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tickwire {

namespace v1 {
class EventRun;
}

/// A room's latest events, numbered from 1. The room keeps a log for clients that resume, and each gateway
/// keeps a log for clients that skip snapshots. Past `limits::event_backlog` events or `max_bytes`, the
/// oldest are dropped.
class EventLog {
public:
    static constexpr std::size_t max_bytes = limits::event_bytes;
    /// The `recipient` of an event for a group.
    static constexpr PlayerId a_group = UINT32_MAX;

    /// A player, or else a spectator who is in these groups.
    struct Reader {
        PlayerId player = 0;
        std::span<const std::string> groups;
    };

    /// Adds the run's new events. Returns false, and adds none, if earlier events are missing that the room
    /// can still supply. A smaller `backlog` drops old events sooner. Those of this run, which nobody has
    /// read yet, are never dropped.
    bool append(const v1::EventRun& run, std::size_t backlog = limits::event_backlog);

    /// Empties the log. The next event is number `last` + 1.
    void restart(std::uint64_t last);

    [[nodiscard]] std::uint64_t last() const { return last_; }

    /// Whether the log still has every event after this number.
    [[nodiscard]] bool covers(std::uint64_t number) const {
        return number <= last_ && last_ - number <= entries_.size();
    }

    // For these two, the log must cover `number`.

    [[nodiscard]] bool has_any_after(std::uint64_t number, const Reader& reader) const;
    /// Appends the messages of the reader's events after `number`. Returns how many of them the reader
    /// numbers, which are all but a spectator's group events.
    std::uint64_t read_after(std::uint64_t number, const Reader& reader, std::string& messages) const;

    /// The number after which come a player's last `count` events. Empty if the log has lost some of them.
    [[nodiscard]] std::optional<std::uint64_t> before_last(std::uint64_t count, PlayerId player) const;

    /// Writes the events after `number` that the log still has.
    void write_after(std::uint64_t number, v1::EventRun& run) const;

private:
    struct Entry {
        PlayerId recipient = 0;
        std::string message;
        std::string group;
        std::vector<PlayerId> members;

        [[nodiscard]] bool is_for(const Reader& reader) const;
    };

    std::deque<Entry> entries_;
    std::size_t bytes_ = 0;
    std::uint64_t last_ = 0;
};

}  // namespace tickwire

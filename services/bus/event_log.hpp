#pragma once

#include <tickwire/limits.hpp>
#include <tickwire/state.hpp>

#include <cstdint>
#include <deque>
#include <string>

namespace tickwire {

namespace v1 {
class EventRun;
}

/// A room's latest events, numbered from 1. The room keeps a log for clients that resume, and each gateway
/// keeps a log for clients that skip snapshots. Past `limits::event_backlog` events or `max_bytes`, the
/// oldest are dropped.
class EventLog {
public:
    /// Half of what NATS carries by default, so that the whole log fits in one message.
    static constexpr std::size_t max_bytes = std::size_t{512} * 1024;

    /// Adds the run's new events. Returns false, and adds none, if earlier events are missing that the room
    /// can still supply. A smaller `backlog` drops old events sooner, but never those of this run, which
    /// nobody has read yet.
    bool append(const v1::EventRun& run, std::size_t backlog = limits::event_backlog);

    /// Empties the log. The next event is number `last` + 1.
    void restart(std::uint64_t last);

    [[nodiscard]] std::uint64_t last() const { return last_; }

    /// Whether the log still has every event after this number.
    [[nodiscard]] bool covers(std::uint64_t number) const {
        return number <= last_ && last_ - number <= entries_.size();
    }

    /// Appends the messages of the events after `number` that are for this player or for all. The log must
    /// cover `number`.
    void read_after(std::uint64_t number, PlayerId player, std::string& messages) const;

    /// Writes the events after `number` that the log still has.
    void write_after(std::uint64_t number, v1::EventRun& run) const;

private:
    struct Entry {
        PlayerId recipient = 0;
        std::string message;
    };

    std::deque<Entry> entries_;
    std::size_t bytes_ = 0;
    std::uint64_t last_ = 0;
};

}  // namespace tickwire

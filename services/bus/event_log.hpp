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

/// A room's latest events, numbered from 1. The room keeps one for clients that resume, and each gateway one
/// for clients that skip. Past `limits::event_backlog` events or `max_bytes`, the oldest are forgotten.
class EventLog {
public:
    /// Half of what NATS carries by default, so that the whole log fits in one message.
    static constexpr std::size_t max_bytes = std::size_t{512} * 1024;

    /// Adds the events that are new. Returns false, and adds none, if some before them are missing that the
    /// room still has. A smaller `backlog` forgets sooner, but not the run itself, which nobody has read yet.
    bool append(const v1::EventRun& run, std::size_t backlog = limits::event_backlog);

    /// Forgets everything, and goes on after this number.
    void restart(std::uint64_t last);

    [[nodiscard]] std::uint64_t last() const { return last_; }

    /// Whether it still has every event after this number.
    [[nodiscard]] bool covers(std::uint64_t number) const {
        return number <= last_ && last_ - number <= entries_.size();
    }

    /// Appends the messages after a number that it covers, of those for this player or for all.
    void read_after(std::uint64_t number, PlayerId player, std::string& messages) const;

    /// Writes all the events after this number that it still has.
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

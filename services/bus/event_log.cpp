#include "services/bus/event_log.hpp"

#include <tickwire/v1/bus.pb.h>

#include <algorithm>

namespace tickwire {

bool EventLog::append(const v1::EventRun& run, std::size_t backlog) {
    if (run.after() > last_) {
        if (!run.is_oldest()) return false;
        restart(run.after());
    }
    std::uint64_t number = run.after();
    for (const v1::LoggedEvent& event : run.items()) {
        if (++number <= last_) continue;
        last_ = number;
        bytes_ += event.message().size();
        entries_.push_back({event.recipient(), event.message()});
    }
    const std::size_t most =
        std::clamp(static_cast<std::size_t>(run.items_size()), backlog, limits::event_backlog);
    for (; entries_.size() > most || bytes_ > max_bytes; entries_.pop_front()) {
        bytes_ -= entries_.front().message.size();
    }
    return true;
}

void EventLog::restart(std::uint64_t last) {
    entries_.clear();
    bytes_ = 0;
    last_ = last;
}

void EventLog::read_after(std::uint64_t number, PlayerId player, std::string& messages) const {
    for (std::size_t i = entries_.size() - (last_ - number); i < entries_.size(); ++i) {
        if (entries_[i].recipient == 0 || entries_[i].recipient == player) messages += entries_[i].message;
    }
}

void EventLog::write_after(std::uint64_t number, v1::EventRun& run) const {
    const std::size_t count = std::min<std::size_t>(last_ - std::min(number, last_), entries_.size());
    run.set_after(last_ - count);
    run.set_is_oldest(count == entries_.size());
    for (std::size_t i = entries_.size() - count; i < entries_.size(); ++i) {
        v1::LoggedEvent& event = *run.add_items();
        event.set_recipient(entries_[i].recipient);
        event.set_message(entries_[i].message);
    }
}

}  // namespace tickwire

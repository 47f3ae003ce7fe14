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
        entries_.push_back({event.recipient(),
                            event.message(),
                            event.group(),
                            {event.members().begin(), event.members().end()}});
    }
    const auto fresh = std::min(static_cast<std::size_t>(run.items_size()), limits::event_backlog);
    for (; entries_.size() > fresh && (entries_.size() > backlog || bytes_ > max_bytes); entries_.pop_front())
        bytes_ -= entries_.front().message.size();
    return true;
}

void EventLog::restart(std::uint64_t last) {
    entries_.clear();
    bytes_ = 0;
    last_ = last;
}

bool EventLog::Entry::is_for(const Reader& reader) const {
    if (recipient != a_group) return recipient == 0 || recipient == reader.player;
    return reader.player != 0 ? std::ranges::binary_search(members, reader.player)
                              : std::ranges::count(reader.groups, group) > 0;
}

bool EventLog::has_any_after(std::uint64_t number, const Reader& reader) const {
    return std::any_of(entries_.end() - static_cast<std::ptrdiff_t>(last_ - number), entries_.end(),
                       [&](const Entry& entry) { return entry.is_for(reader); });
}

std::uint64_t EventLog::read_after(std::uint64_t number, const Reader& reader, std::string& messages) const {
    std::uint64_t count = 0;
    for (std::size_t i = entries_.size() - (last_ - number); i < entries_.size(); ++i) {
        if (!entries_[i].is_for(reader)) continue;
        messages += entries_[i].message;
        if (entries_[i].is_for({reader.player})) ++count;
    }
    return count;
}

std::optional<std::uint64_t> EventLog::before_last(std::uint64_t count, PlayerId player) const {
    std::uint64_t number = last_;
    for (auto entry = entries_.rbegin(); count > 0 && entry != entries_.rend(); ++entry, --number) {
        if (entry->is_for({player})) --count;
    }
    return count == 0 ? std::optional{number} : std::nullopt;
}

void EventLog::write_after(std::uint64_t number, v1::EventRun& run) const {
    const std::size_t count = std::min<std::size_t>(last_ - std::min(number, last_), entries_.size());
    run.set_after(last_ - count);
    run.set_is_oldest(count == entries_.size());
    for (std::size_t i = entries_.size() - count; i < entries_.size(); ++i) {
        v1::LoggedEvent& event = *run.add_items();
        event.set_recipient(entries_[i].recipient);
        event.set_message(entries_[i].message);
        event.set_group(entries_[i].group);
        event.mutable_members()->Add(entries_[i].members.begin(), entries_[i].members.end());
    }
}

}  // namespace tickwire

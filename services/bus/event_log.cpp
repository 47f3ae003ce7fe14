#include "services/bus/event_log.hpp"

#include <tickwire/limits.hpp>

#include <utility>

namespace tickwire {

void EventLog::append(PlayerId recipient, std::string message) {
    ++last_;
    bytes_ += message.size();
    entries_.push_back({recipient, std::move(message)});
    for (; entries_.size() > limits::event_backlog || bytes_ > max_bytes; entries_.pop_front()) {
        bytes_ -= entries_.front().message.size();
    }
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

}  // namespace tickwire

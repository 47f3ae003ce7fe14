#pragma once

#include <functional>
#include <set>
#include <string>

namespace tickwire {

namespace v1 {
class QueueCall;
}

/// Which of a hosted game's queues have rules of their own, and the way to those rules.
struct HostedQueues {
    /// The names of the queues that have a `rate`, and of those that have a `group`.
    std::set<std::string> rated;
    std::set<std::string> grouped;
    /// The answer goes to `Matcher::handle_answer`, but never inside this call.
    std::function<void(const v1::QueueCall&)> send;
};

}  // namespace tickwire

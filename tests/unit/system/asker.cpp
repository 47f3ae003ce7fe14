#include "tests/unit/system/asker.hpp"

#include "tests/unit/system/ledger.hpp"

namespace tickwire::testing {

bool Asker::ask(ClientCore& core, int value, TimePoint now) {
    Record args{Ledger::query.args};
    args.set(number, value);
    const auto id = static_cast<RequestId>(value);
    // No storm lasts this long, so a request that nothing ends is found waiting.
    if (core.request(id, args, std::chrono::hours{1}, now)) return false;
    pending_.insert(id);
    return true;
}

void Asker::check_outcomes(ClientCore& core, bool may_have_moved, std::vector<std::string>& complaints) {
    using enum RequestError::Code;
    for (const auto& [id, result] : core.take_outcomes()) {
        const std::string request = "request " + std::to_string(id);
        if (pending_.erase(id) == 0) complaints.push_back(request + " ended twice");
        const auto* failure = std::get_if<RequestFailure>(&result);
        if (failure == nullptr || failure->code == failed) {
            ++answers_;
            const std::string echo =
                failure != nullptr ? failure->message : std::to_string(std::get<Record>(result).get(number));
            if (echo != std::to_string(id)) complaints.push_back(request + " got the answer " + echo);
        } else if (!(failure->code == lost && may_have_moved) &&
                   !(failure->code == closed && core.state() == ConnectionState::closed)) {
            complaints.push_back(request + " ended for no reason: " + failure->message);
        }
    }
}

}  // namespace tickwire::testing

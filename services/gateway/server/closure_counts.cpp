#include "services/gateway/server/closure_counts.hpp"

namespace tickwire {
namespace {

const std::map<CloseCode, std::string>& names() {
    static const std::map<CloseCode, std::string> all{
        {CloseCode::normal, "normal"},
        {CloseCode::going_away, "going_away"},
        {CloseCode{1002}, "protocol_error"},
        {CloseCode{1007}, "bad_payload"},
        {CloseCode::message_too_large, "message_too_large"},
        {CloseCode::restarting, "restarting"},
        {CloseCode::malformed_message, "malformed_message"},
        {CloseCode::out_of_turn, "out_of_turn"},
        {CloseCode::unsupported_version, "unsupported_version"},
        {CloseCode::invalid_name, "invalid_name"},
        {CloseCode::unknown_game, "unknown_game"},
        {CloseCode::room_full, "room_full"},
        {CloseCode::room_closed, "room_closed"},
        {CloseCode::room_locked, "room_locked"},
        {CloseCode::refused, "refused"},
        {CloseCode::kicked, "kicked"},
        {CloseCode::seat_expired, "seat_expired"},
        {CloseCode::replaced, "replaced"},
        {CloseCode::unauthorized, "unauthorized"},
        {CloseCode::flooding, "flooding"},
        {CloseCode::room_not_found, "room_not_found"},
        {CloseCode::timed_out, "timed_out"},
        {CloseCode::too_slow, "too_slow"},
        {CloseCode::unavailable, "unavailable"},
        {CloseCode::address_limit, "address_limit"},
    };
    return all;
}

/// A newer simulation may send codes that this build does not know. They share a series.
MetricsPage::Labels labels_of(CloseCode code) {
    const auto known = names().find(code);
    if (known == names().end()) return {{"code", "other"}, {"reason", "other"}};
    return {{"code", std::to_string(static_cast<int>(code))}, {"reason", known->second}};
}

}  // namespace

std::map<MetricsPage::Labels, std::uint64_t> by_reason(const ClosureCounts& counts) {
    std::map<MetricsPage::Labels, std::uint64_t> series;
    for (const auto& [code, name] : names()) series[labels_of(code)] = 0;
    for (const auto& [code, count] : counts) series[labels_of(code)] += count;
    return series;
}

}  // namespace tickwire

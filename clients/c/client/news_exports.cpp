// What has arrived for the caller to take: news, and the outcomes of requests.

#include "clients/c/client/client.hpp"

namespace tickwire::capi {
namespace {

static_assert(limits::properties_per_kind <= 64, "a bit for each property");
static_assert(TICKWIRE_OUTCOME_LOST == TICKWIRE_OUTCOME_FAILED + static_cast<int>(RequestError::Code::lost));

std::uint64_t bits_of(const News::Properties& properties) {
    std::uint64_t bits = 0;
    for (const std::size_t index : properties) bits |= std::uint64_t{1} << index;
    return bits;
}

void lend_news(RecordSet& records, const News& news, std::vector<tickwire_news>& lent) {
    lent.clear();
    for (const News::Removal& removal : news.removed) {
        const tickwire_values values = records.lend(removal.entity);
        if (removal.is_brief) lent.push_back({.type = TICKWIRE_NEWS_ADD, .values = values});
        lent.push_back(
            {.type = TICKWIRE_NEWS_REMOVE, .is_destroyed = removal.is_destroyed, .values = values});
    }
    for (const Entity& entity : news.added)
        lent.push_back({.type = TICKWIRE_NEWS_ADD, .values = records.lend(entity)});
    for (const auto& [entity, properties] : news.changed)
        lent.push_back(
            {.type = TICKWIRE_NEWS_CHANGE, .changed = bits_of(properties), .values = records.lend(entity)});
    if (news.room) {
        lent.push_back({.type = TICKWIRE_NEWS_ROOM,
                        .changed = bits_of(news.room_properties),
                        .values = records.lend(*news.room)});
    }
    if (news.events_lost) lent.push_back({.type = TICKWIRE_NEWS_EVENTS_LOST});
    for (const Record& event : news.events)
        lent.push_back({.type = TICKWIRE_NEWS_EVENT, .values = records.lend(event)});
}

tickwire_outcome lend_outcome(RecordSet& records, const RequestOutcome& outcome) {
    if (const auto* reply = std::get_if<Record>(&outcome.result))
        return {outcome.id, TICKWIRE_OUTCOME_REPLIED, "", records.lend(*reply)};
    const auto& failure = std::get<RequestFailure>(outcome.result);
    return {outcome.id, TICKWIRE_OUTCOME_FAILED + static_cast<int>(failure.code), failure.message.c_str()};
}

}  // namespace

extern "C" {

tickwire_result tickwire_client_listen(tickwire_client client, bool state, bool events) {
    return guard([&] { lock(client)->core().listen({state, events}); });
}

tickwire_result tickwire_client_take_news(tickwire_client client, const tickwire_news** news,
                                          int32_t* count) {
    return guard([&] {
        const auto self = lock(client);
        auto& items = required(news, "news");
        auto& item_count = required(count, "count");
        const auto records = self->news_loan.renew();
        self->news = self->core().has_news() ? self->core().take_news() : News{};
        lend_news(*records, self->news, self->lent_news);
        items = self->lent_news.data();
        item_count = count_of(self->lent_news);
    });
}

tickwire_result tickwire_client_take_outcomes(tickwire_client client, const tickwire_outcome** outcomes,
                                              int32_t* count) {
    return guard([&] {
        const auto self = lock(client);
        auto& items = required(outcomes, "outcomes");
        auto& item_count = required(count, "count");
        const auto records = self->outcome_loan.renew();
        self->outcomes = self->core().take_outcomes();
        self->lent_outcomes.clear();
        for (const RequestOutcome& outcome : self->outcomes)
            self->lent_outcomes.push_back(lend_outcome(*records, outcome));
        items = self->lent_outcomes.data();
        item_count = count_of(self->lent_outcomes);
    });
}

}  // extern "C"
}  // namespace tickwire::capi

#include "clients/c/lobby/lobby_object.hpp"
#include "clients/lobby/queue_core.hpp"

namespace tickwire::capi {
namespace {

class QueueObject final : public LobbyObject<QueueCore> {
public:
    static constexpr const char* noun = "queue";

    using LobbyObject::LobbyObject;

    [[nodiscard]] tickwire_queue_status status() {
        if (const auto progress = core.take_progress()) {
            progress_ = *progress;
            ++progress_version_;
        }
        auto result = connection_status<tickwire_queue_status>();
        result.progress = {.waited_us = progress_.waited.count(),
                           .gap = progress_.gap,
                           .waiting = static_cast<std::uint32_t>(progress_.waiting),
                           .missing = static_cast<std::uint32_t>(progress_.missing)};
        result.progress_version = progress_version_;
        result.has_match = core.match().has_value();
        return result;
    }

    void lend_match(tickwire_client_options& options) {
        lent_match_ = core.match();
        if (!lent_match_) fail(TICKWIRE_ERROR_REFUSED, "the queue has found no match");
        options.game = lent_match_->game.c_str();
        options.room = lent_match_->room.c_str();
        options.token = lent_match_->token.c_str();
        options.reservation = lent_match_->reservation.c_str();
        options.must_exist = lent_match_->must_exist;
    }

private:
    QueueProgress progress_;
    std::uint32_t progress_version_ = 0;
    std::optional<ClientOptions> lent_match_;
};

/// The server judges the names and the party, and its refusal says what is wrong.
FindMatchOptions match_options_of(const tickwire_queue_options& options) {
    require_within(options.party_size, 0, INT32_MAX, "party_size");
    const FindMatchOptions::Party party{text_or_empty(options.party_code),
                                        static_cast<std::size_t>(options.party_size)};
    if (party.code.empty() != (party.size == 0))
        fail(TICKWIRE_ERROR_ARGUMENT, "party_code and party_size go together");
    return {.game = text_or_empty(options.game),
            .queue = text_or_empty(options.queue),
            .token = text_or_empty(options.token),
            .party = party.size == 0 ? std::nullopt : std::optional{party},
            .options = text_map_of(options.options, "options")};
}

}  // namespace

extern "C" {

tickwire_queue_options tickwire_queue_options_defaults() {
    return {};
}

tickwire_result tickwire_queue_create(const tickwire_queue_options* options, tickwire_queue* queue) {
    return guard([&] {
        auto& result = required(queue, "queue");
        result = {
            create<QueueObject>(match_options_of(required(options, "options")), QueueCore::random_key())};
    });
}

tickwire_result tickwire_queue_destroy(tickwire_queue queue) {
    return guard([&] { lock<QueueObject>(queue.id)->leave(); });
}

tickwire_result tickwire_queue_set_token(tickwire_queue queue, const char* token) {
    return guard(
        [&] { lock<QueueObject>(queue.id)->core.set_token(std::string{required_text(token, "token")}); });
}

tickwire_result tickwire_queue_leave(tickwire_queue queue) {
    return guard([&] { lock<QueueObject>(queue.id)->core.leave(); });
}

tickwire_result tickwire_queue_get_status(tickwire_queue queue, tickwire_queue_status* status) {
    return guard([&] {
        auto& result = required(status, "status");
        result = lock<QueueObject>(queue.id)->status();
    });
}

tickwire_result tickwire_queue_get_match(tickwire_queue queue, tickwire_client_options* options) {
    return guard([&] { lock<QueueObject>(queue.id)->lend_match(required(options, "options")); });
}

}  // extern "C"
}  // namespace tickwire::capi

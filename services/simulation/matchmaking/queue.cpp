#include "services/simulation/matchmaking/queue.hpp"

#include "proto/model/room_texts.hpp"
#include "services/simulation/matchmaking/group_by_rating.hpp"
#include "services/simulation/matchmaking/queue_rules.hpp"

#include <openssl/sha.h>
#include <boost/algorithm/hex.hpp>

#include <array>
#include <utility>

namespace tickwire {
namespace {

/// A broken rule fails in every round.
constexpr Duration queue_notice_interval = std::chrono::seconds{10};

std::uint32_t whole_ms(Duration duration) {
    return static_cast<std::uint32_t>(duration / std::chrono::milliseconds{1});
}

/// Nobody can foresee it, and so open the room first, without knowing all of `secrets`.
std::string match_room_name(const std::string& secrets) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(secrets.data()), secrets.size(), digest.data());
    std::string name = "match-";
    boost::algorithm::hex_lower(digest.begin(), digest.begin() + 8, std::back_inserter(name));
    return name;
}

v1::RoomCommand opening_command(const QueueDefinition& queue, const Lineup& lineup) {
    v1::RoomCommand command;
    v1::RoomSettings& settings = *command.mutable_create()->mutable_settings();
    for (const auto& [name, value] : room_options_of(queue, lineup))
        (*settings.mutable_options())[name] = value;
    settings.set_unlisted(true);
    command.mutable_create()->set_wait_ms(whole_ms(queue.seat_wait));
    command.set_lock(true);
    return command;
}

v1::QueueReply dismissal_reply(const Closure& closure) {
    v1::QueueReply reply;
    reply.mutable_dismissal()->set_code(static_cast<std::uint32_t>(closure.code));
    reply.mutable_dismissal()->set_reason(closure.reason);
    return reply;
}

}  // namespace

Queue::Queue(std::string game, const QueueDefinition& definition, Store& store,
             const SimulationOptions& options, Reply reply)
    : game_(std::move(game)),
      definition_(definition),
      options_(options),
      reply_(std::move(reply)),
      ledger_(store, game_, definition.name, *this) {}

void Queue::handle_enter(std::uint64_t gateway, const v1::QueueRequest& request, TimePoint entered,
                         TimePoint now) {
    const v1::QueueRequest::Enter& terms = request.enter();
    TextMap claims = to_text_map(terms.claims());
    const Waiter newcomer{
        .gateway = gateway,
        .connection = request.connection(),
        .key = request.key(),
        .player = {.sub = claims.value_or("sub", ""), .options = to_text_map(terms.options())},
        .party = terms.party().code(),
        .party_size = terms.party().code().empty() ? 1 : terms.party().size(),
        .entered = entered};
    if (const v1::MadeMatch* match = ledger_.find(newcomer.key)) {
        v1::QueueReply reply;
        *reply.mutable_match() = *match;
        send(newcomer, std::move(reply));
    } else if (const auto refusal = enter(newcomer, std::move(claims), now)) {
        send(newcomer, dismissal_reply(*refusal));
    }
}

void Queue::handle_leave(std::uint64_t gateway, const v1::QueueRequest& request, TimePoint now) {
    if (request.leave().has_match()) ledger_.handle_delivery(request.key(), now);
    const Id id = list_.id_of(request.key());
    const Waiter* waiter = list_.find(id);
    if (waiter == nullptr || waiter->gateway != gateway || waiter->connection != request.connection()) return;
    if (request.leave().keeps_place()) list_.hold_place(id, now);
    list_.remove(id);
}

void Queue::handle_answer(const v1::QueueAnswer& answer, TimePoint now) {
    if (!answer.failure().empty()) report_failure("its rules failed: " + answer.failure(), now);
    if (const auto call = ratings_.extract(answer.call())) {
        take_rating(call.mapped().about, answer.has_rating() ? answer.rating() : no_rating);
        ask_for_ratings(now);
    } else if (grouping_ && grouping_->number == answer.call()) {
        const WaitingList::Tickets asked = std::exchange(grouping_, std::nullopt)->about;
        const std::vector<Lineup> lineups = lineups_in(answer);
        const auto error = check_lineups(definition_, asked.tickets, lineups);
        error ? report_failure("its grouping is wrong: " + error->message, now)
              : propose(asked, lineups, now);
    }
}

void Queue::lose_gateway(std::uint64_t gateway, TimePoint now) {
    for (auto next = list_.begin(); next != list_.end();) {
        const auto& [id, waiter] = *next++;
        if (waiter.gateway != gateway) continue;
        list_.hold_place(id, now);
        list_.remove(id);
    }
}

void Queue::run_round(TimePoint now) {
    list_.release_places(now);
    std::erase_if(unrated_, [this](Id id) { return list_.find(id) == nullptr; });
    while (!ratings_.empty() && now >= ratings_.begin()->second.deadline) {
        report_failure("its rate did not answer within 10 s", now);
        take_rating(ratings_.extract(ratings_.begin()).mapped().about, no_rating);
    }
    if (grouping_ && now >= grouping_->deadline) {
        report_failure("its group did not answer within 10 s", now);
        grouping_.reset();
    }
    if (list_.size() == 0) return;
    // Without progress the gateways give up in time, before the ledger can have forgotten a match.
    if (ledger_.is_current(now)) send_progress(now);
    ask_for_ratings(now);
    if (!proposals_.empty()) return store_proposals(now);
    if (ledger_.prepare(now) && !grouping_) start_grouping(now);
}

void Queue::handle_match(const v1::MadeMatch& match) {
    std::map<std::uint64_t, v1::QueueReply> replies;
    for (const v1::Reservation& seat : match.command().reserve()) {
        const Id id = list_.id_of(seat.key());
        if (id == 0) continue;
        replies[list_.find(id)->gateway].add_connections(list_.find(id)->connection);
        list_.remove(id);
    }
    for (auto& [gateway, reply] : replies) {
        *reply.mutable_match() = match;
        reply_(gateway, reply);
    }
}

void Queue::handle_stored(const Store::Result& result, TimePoint now) {
    if (result.status == Store::Status::failed)
        report_failure("its matches cannot be read or stored: " + result.error, now);
    for (const Id id : std::exchange(being_stored_, {})) {
        if (result.is_lasting) dismiss(id, {CloseCode::refused, "the server cannot store the match"});
    }
    if (!proposals_.empty()) store_proposals(now);
}

std::optional<Closure> Queue::enter(Waiter newcomer, TextMap claims, TimePoint now) {
    if (newcomer.party_size > definition_.team_size)
        return Closure{CloseCode::refused, "a party's size is at most " +
                                               std::to_string(definition_.team_size) + " in this queue"};
    const bool is_rated_by_game = definition_.rate || options_.hosted_queues.rated.contains(name());
    if (is_rated_by_game) {
        newcomer.unrated_claims = std::move(claims);
    } else if (newcomer.player.rating = claimed_rating(definition_, claims);
               !is_valid_rating(newcomer.player.rating)) {
        return Closure{CloseCode::refused,
                       "the claim '" + definition_.rating_claim + "' is not a number from -1e9 to 1e9"};
    }
    // The later connection wins, in whichever order the gateways announce the two.
    for (const Id rival : list_.rivals_of(newcomer)) {
        // A client gives up one connection before it opens the next. If a delay has made the two look the
        // other way round, it only has to ask again.
        const Closure replaced{
            list_.find(rival)->key == newcomer.key ? CloseCode::unavailable : CloseCode::replaced,
            "the player is waiting on a newer connection"};
        if (list_.find(rival)->entered > newcomer.entered) return replaced;
        list_.hold_place(rival, now);
        dismiss(rival, replaced);
    }
    const std::string key = newcomer.key;
    if (auto refusal = list_.add(std::move(newcomer))) return refusal;
    if (is_rated_by_game) unrated_.push_back(list_.id_of(key));
    std::ignore = ledger_.prepare(now);
    return std::nullopt;
}

void Queue::ask_for_ratings(TimePoint now) {
    const std::size_t limit = options_.hosted_queues.send ? max_hosted_ratings : max_local_ratings;
    for (; !unrated_.empty() && ratings_.size() < limit; unrated_.pop_front()) {
        const Waiter* waiter = list_.find(unrated_.front());
        if (waiter == nullptr) continue;
        v1::QueueCall call;
        call.mutable_unrated()->mutable_claims()->insert(waiter->unrated_claims->begin(),
                                                         waiter->unrated_claims->end());
        ratings_[ask(std::move(call))] = {now + answer_timeout, unrated_.front()};
    }
}

void Queue::take_rating(Id id, double rating) {
    if (!is_valid_rating(rating)) {
        dismiss(id, {CloseCode::refused, "the game could not rate the player"});
    } else if (Waiter* waiter = list_.find(id)) {
        waiter->player.rating = rating;
        waiter->unrated_claims.reset();
    }
}

void Queue::start_grouping(TimePoint now) {
    WaitingList::Tickets ready = list_.tickets(now);
    if (ready.tickets.empty()) return;
    if (definition_.group || options_.hosted_queues.grouped.contains(name())) {
        grouping_ = GroupingCall{ask(grouping_call(ready.tickets)), now + answer_timeout, std::move(ready)};
    } else {
        propose(ready, group_by_rating(definition_, ready.tickets), now);
    }
}

void Queue::propose(const WaitingList::Tickets& from, std::span<const Lineup> lineups, TimePoint now) {
    for (const Lineup& lineup : lineups) {
        Proposal& proposal = proposals_.emplace_back();
        v1::RoomCommand& command = *proposal.match.mutable_command() = opening_command(definition_, lineup);
        std::string secrets =
            std::to_string(options_.id) + " " + std::to_string(now.time_since_epoch().count());
        for (std::size_t team = 0; team < lineup.teams.size(); ++team) {
            for (const std::size_t ticket : lineup.teams[team]) {
                for (const Id id : from.waiters[ticket]) {
                    proposal.waiters.push_back(id);
                    const Waiter* waiter = list_.find(id);
                    if (waiter == nullptr) continue;
                    v1::Reservation& seat = *command.add_reserve();
                    seat.set_key(waiter->key);
                    seat.set_sub(waiter->player.sub);
                    seat.add_groups(definition_.teams[team]);
                    seat.set_lifetime_ms(whole_ms(definition_.seat_wait));
                    secrets += " " + waiter->key;
                }
            }
        }
        proposal.match.set_room(match_room_name(secrets));
    }
    if (!proposals_.empty()) store_proposals(now);
}

void Queue::store_proposals(TimePoint now) {
    if (!ledger_.prepare(now)) return;
    std::vector<v1::MadeMatch> matches;
    being_stored_.clear();
    for (Proposal& proposal : std::exchange(proposals_, {})) {
        // Whoever has cancelled, or has got another matcher's match, is no longer on the list.
        if (!std::ranges::all_of(proposal.waiters, [this](Id id) { return list_.find(id) != nullptr; }))
            continue;
        matches.push_back(std::move(proposal.match));
        being_stored_.insert(being_stored_.end(), proposal.waiters.begin(), proposal.waiters.end());
    }
    ledger_.add(std::move(matches), now);
}

void Queue::send_progress(TimePoint now) {
    for (auto& [id, waiter] : list_) {
        if (now < waiter.next_progress) continue;
        // Half a round early, so that a late round does not put the next report off by a whole one.
        waiter.next_progress = now + progress_interval - round_interval / 2;
        v1::QueueReply reply;
        v1::QueueProgress& progress = *reply.mutable_progress();
        progress.set_waited_ms(whole_ms(now - waiter.since));
        progress.set_waiting(static_cast<std::uint32_t>(list_.size()));
        progress.set_gap(gap_after(definition_, list_.ticket_wait_of(waiter, now)));
        progress.set_missing(static_cast<std::uint32_t>(list_.missing_with(waiter)));
        send(waiter, std::move(reply));
    }
}

std::uint64_t Queue::ask(v1::QueueCall call) {
    call.set_queue(name());
    call.set_call(++last_call_);
    if (options_.hosted_queues.send) {
        options_.hosted_queues.send(call);
    } else {
        // The work has a copy of the definition, since it may outlive the simulation.
        const auto answer = std::make_shared<v1::QueueAnswer>();
        options_.background(
            [queue = definition_, asked = std::move(call), answer] { *answer = answer_call(queue, asked); },
            [this, answer](TimePoint now) { handle_answer(*answer, now); });
    }
    return last_call_;
}

void Queue::send(const Waiter& waiter, v1::QueueReply reply) const {
    reply.add_connections(waiter.connection);
    reply_(waiter.gateway, reply);
}

void Queue::dismiss(Id id, const Closure& closure) {
    const Waiter* waiter = list_.find(id);
    if (waiter == nullptr) return;
    send(*waiter, dismissal_reply(closure));
    list_.remove(id);
}

void Queue::report_failure(const std::string& cause, TimePoint now) {
    if (now < next_notice_ || !options_.notify) return;
    next_notice_ = now + queue_notice_interval;
    options_.notify({"the queue " + name() + " of " + game_ + ": " + cause, true});
}

}  // namespace tickwire

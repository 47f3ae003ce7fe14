#include "services/console/console.hpp"

#include "services/console/json.hpp"
#include "services/console/survey/overview.hpp"
#include "services/console/watch/state_view.hpp"
#include "services/gateway/placing/room_commands.hpp"

#include <array>

namespace tickwire {
namespace {

/// The page eases between states.
constexpr Duration state_interval = std::chrono::milliseconds{100};
/// One round of updates fits, whatever the room.
constexpr std::size_t max_page_backlog_bytes = std::size_t{4} * 1024 * 1024;

void send_json(Peer& peer, std::string_view json) {
    peer.send(std::array{json});
}

v1::RoomCommand command_for(const Order& order) {
    v1::RoomCommand command;
    if (order.action == Order::Action::kick) {
        command.mutable_kick()->set_player(order.player);
        command.mutable_kick()->set_reason("an operator has removed you");
    } else if (order.action == Order::Action::close) {
        command.mutable_close()->set_reason("an operator has closed the room");
    } else {
        command.set_lock(order.action == Order::Action::lock);
    }
    return command;
}

/// Such as "kick player 3 from arena/arena-2".
std::string describe_order(const Order& order) {
    const std::string room = order.room.game + "/" + order.room.room;
    switch (order.action) {
        case Order::Action::kick: return "kick player " + std::to_string(order.player) + " from " + room;
        case Order::Action::lock: return "lock " + room;
        case Order::Action::unlock: return "unlock " + room;
        case Order::Action::close: break;
    }
    return "close " + room;
}

/// An `Outcome` of page/protocol.ts.
std::string describe_outcome(const Order& order, const std::optional<Closure>& failure) {
    boost::json::object message{{"type", "outcome"}, {"order", describe_order(order)}};
    // A close whose answer was lost is repeated, and then finds no room.
    const bool is_done =
        !failure || (order.action == Order::Action::close && failure->code == CloseCode::room_not_found);
    if (!is_done) {
        message["failure"] = json_text(failure->reason);
        message["inDoubt"] = failure->code == CloseCode::unavailable;
    }
    return boost::json::serialize(message);
}

bool is_signed_in(const auto& entry) {
    return entry.second.credential.has_value();
}

}  // namespace

Console::Console(Bus& bus, RoomCommands& commands, Options options)
    : bus_(bus), commands_(commands), options_(std::move(options)) {}

Console::~Console() = default;

ConnectionId Console::handle_open(Peer& peer, TimePoint now) {
    const auto is_waiting = [](const auto& entry) { return !is_signed_in(entry); };
    if (std::cmp_greater_equal(std::ranges::count_if(pages_, is_waiting), max_waiting_pages))
        close(std::ranges::find_if(pages_, is_waiting)->first,
              {CloseCode::unavailable, "too many pages are signing in"}, now);
    const bool was_idle = is_idle();
    pages_.emplace(++last_connection_, Page{.peer = &peer, .opened = now});
    if (was_idle && options_.wake) options_.wake();
    return last_connection_;
}

void Console::handle_message(ConnectionId id, std::string_view message, TimePoint now) {
    const auto found = pages_.find(id);
    if (found == pages_.end()) return;
    Page& page = found->second;
    PageMessage request = read_page_message(message);

    std::optional<Closure> refusal;
    if (const auto* error = std::get_if<Error>(&request)) {
        refusal = {CloseCode::malformed_message, error->message};
    } else if (std::holds_alternative<SignIn>(request) == page.credential.has_value()) {
        refusal = {CloseCode::out_of_turn, "a page signs in first, and once"};
    } else if (auto* signing = std::get_if<SignIn>(&request)) {
        refusal = sign_in(page, std::move(signing->credential));
    } else if (auto* selection = std::get_if<Selection>(&request)) {
        select(page, std::move(*selection));
    } else if (refusal = check_credential(*page.credential); !refusal) {
        give(id, std::get<Order>(request), now);
    }
    if (refusal) close(id, *refusal, now);
}

void Console::handle_close(ConnectionId id, CloseCode /*code*/, TimePoint /*now*/) {
    pages_.erase(id);
}

void Console::close(ConnectionId id, const Closure& closure, TimePoint /*now*/) {
    if (const auto node = pages_.extract(id)) node.mapped().peer->close(closure);
}

void Console::close_all(const Closure& closure, TimePoint now) {
    while (!pages_.empty()) close(pages_.begin()->first, closure, now);
}

void Console::advance(TimePoint now) {
    std::set<RoomAddress> focuses;
    for (const auto& [id, page] : pages_) {
        if (page.watch) focuses.insert(page.watch->address());
    }
    if (std::ranges::none_of(pages_, [](const auto& entry) { return is_signed_in(entry); })) {
        deployment_.reset();
    } else if (!deployment_) {
        deployment_ = std::make_unique<Deployment>(bus_, options_.id, now);
    }
    const bool has_news = deployment_ && deployment_->advance(focuses, now);

    for (auto next = pages_.begin(); next != pages_.end();) {
        auto& [id, page] = *next++;
        page.lacks_survey = page.lacks_survey || has_news;
        if (!page.credential) {
            if (now - page.opened >= sign_in_timeout)
                close(id, {CloseCode::timed_out, "the page did not sign in"}, now);
        } else if (const auto refusal =
                       page.lacks_survey ? check_credential(*page.credential) : std::nullopt) {
            close(id, *refusal, now);
        } else {
            update(page, now);
        }
    }
}

std::optional<Closure> Console::sign_in(Page& page, std::string credential) {
    if (auto refusal = check_credential(credential)) return refusal;
    const auto signed_in =
        std::ranges::count_if(pages_, [](const auto& entry) { return is_signed_in(entry); });
    if (std::cmp_greater_equal(signed_in, max_pages))
        return Closure{CloseCode::unavailable,
                       "at most " + std::to_string(max_pages) + " consoles may be open"};
    page.credential = std::move(credential);
    page.peer->trust(max_page_backlog_bytes);
    send_json(*page.peer, R"({"type":"signedIn"})");
    return std::nullopt;
}

void Console::select(Page& page, Selection selection) {
    if (selection.room != page.selection.room) {
        page.watch = selection.room
                         ? std::make_unique<RoomMirror>(bus_, *selection.room, options_.id + ++watches_made_)
                         : nullptr;
    }
    page.selection = std::move(selection);
    page.lacks_survey = true;
    page.state_version.reset();
}

void Console::give(ConnectionId id, const Order& order, TimePoint now) {
    if (options_.log) options_.log("an operator's order from the console: " + describe_order(order));
    const auto tell_page = [this, id, order](const RoomCommands::Outcome& outcome, TimePoint /*now*/) {
        const auto found = pages_.find(id);
        if (found == pages_.end()) return;
        send_json(*found->second.peer, describe_outcome(order, outcome.failure));
        if (deployment_) deployment_->survey_soon();
    };
    commands_.send(order.room, command_for(order), tell_page, now);
}

std::optional<Closure> Console::check_credential(std::string_view credential) const {
    const std::optional<Error> error = options_.check_credential(credential);
    return error ? std::optional{Closure{CloseCode::unauthorized, error->message}} : std::nullopt;
}

void Console::update(Page& page, TimePoint now) {
    if (page.peer->is_backed_up()) return;
    RoomMirror* watch = page.watch.get();
    if (page.lacks_survey && deployment_->has_answers()) {
        page.lacks_survey = false;
        const std::string survey = watch != nullptr ? describe_room(*deployment_, page.selection)
                                                    : describe_overview(*deployment_, page.selection);
        send_json(*page.peer, survey);
        if (watch != nullptr && watch->state() != nullptr) send_json(*page.peer, describe_costs(*watch, now));
        const Deployment::Room* room = watch != nullptr ? deployment_->find(watch->address()) : nullptr;
        if (room != nullptr && room->info->has_published())
            watch->expect(room->info->epoch(), room->info->published());
    }
    if (watch == nullptr) return;
    watch->advance(now);
    if (watch->state() == nullptr || page.state_version == watch->version() || now < page.next_state) return;
    page.state_version = watch->version();
    page.next_state = now + state_interval - advance_interval / 2;
    send_json(*page.peer, describe_state(*watch, page.selection));
}

}  // namespace tickwire

#include "services/hosting/host.hpp"

#include "services/simulation/matchmaking/matcher.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace tickwire {

Host::Host(Peer& peer, HostedGame game, Bus& bus, Store& store, Simulation::Options options)
    : peer_(&peer),
      game_(std::move(game)),
      link_{.send = std::bind_front(&Host::send, this),
            .is_backed_up = [this] { return peer_ != nullptr && peer_->is_backed_up(); }},
      simulation_(bus, store, {game_.definition}, configure(std::move(options))) {}

Host::~Host() {
    // The remaining rooms send RoomClosed as they are destroyed, and the peer may be gone.
    peer_ = nullptr;
}

void Host::handle_report(const v1::Report& report, TimePoint now) {
    last_report_ = link_.now = now;
    run_in_room(report.room(), [&](RemoteGame& game) { game.handle_report(report); }, now);
}

void Host::handle_wake(const v1::Wake& wake, TimePoint now) {
    run_in_room(wake.room(), &RemoteGame::handle_wake, now);
}

void Host::handle_queue_answer(const v1::QueueAnswer& answer, TimePoint now) {
    simulation_.matcher().handle_answer(game_name(), answer, now);
}

void Host::advance(TimePoint now) {
    link_.now = now;
    // The event loop reads one report each time round. If a round could step thousands of rooms, the reports
    // and the host's pings would wait for many seconds.
    constexpr std::size_t rooms_per_round = 16;
    simulation_.advance(now, rooms_per_round);
    check_for_hang(now);
    if (!is_acceptance_due()) return;
    is_accepted_ = true;
    v1::HostNotice notice;
    notice.mutable_acceptance()->set_tick_rate(static_cast<std::uint32_t>(game_.rates.tick_rate));
    notice.mutable_acceptance()->set_send_every(static_cast<std::uint32_t>(game_.rates.send_every));
    notice.mutable_acceptance()->set_revision(game_.revision);
    send(notice);
}

TimePoint Host::deadline() const {
    return is_acceptance_due() || is_finished() ? TimePoint{} : simulation_.deadline();
}

void Host::shut_down(TimePoint now) {
    link_.is_closing = true;
    drain(now);
}

void Host::leave(const std::string& reason, TimePoint now) {
    peer_ = nullptr;
    leave_reason_ = reason;
    simulation_.drain(now);
    // Iterates over a copy, since a room that closes removes itself from the map.
    for (const auto& [number, room] : std::map{link_.rooms})
        run_in_room(number, [&](RemoteGame& game) { game.abandon(reason); }, now);
}

Simulation::Options Host::configure(Simulation::Options options) {
    options.rates = game_.rates;
    // A save serves the next host, even if the store dies with this process.
    options.saves_rooms = game_.revision >= saving_revision;
    options.make_driver = [this](const DriverOptions& driver_options) {
        auto game = std::make_unique<RemoteGame>(game_, driver_options, link_);
        if (peer_ == nullptr) game->abandon(leave_reason_);
        return game;
    };
    options.hosted_queues = game_.queues;
    options.hosted_queues.send = [this](const v1::QueueCall& call) {
        v1::HostNotice notice;
        *notice.mutable_queue_call() = call;
        send(notice);
    };
    return options;
}

void Host::check_for_hang(TimePoint now) {
    // This visits every room, and `advance` is called whenever any room is due.
    constexpr Duration interval = std::chrono::milliseconds{250};
    if (now < next_hang_check_) return;
    next_hang_check_ = now + interval;
    is_hung_ =
        now - last_report_ >= answer_timeout && std::ranges::any_of(link_.rooms, [](const auto& entry) {
            return entry.second->unanswered_time() >= answer_timeout;
        });
}

void Host::send(const v1::HostNotice& notice) {
    if (peer_ == nullptr) return;
    const std::string bytes = notice.SerializeAsString();
    peer_->send(std::array{std::string_view{bytes}});
}

void Host::run_in_room(std::uint64_t room, const std::function<void(RemoteGame&)>& action, TimePoint now) {
    const auto found = link_.rooms.find(room);
    if (found == link_.rooms.end()) return;
    RemoteGame& game = *found->second;
    simulation_.run_in_room({game_name(), game.room_name()}, [&] { action(game); }, now);
}

}  // namespace tickwire

#include "services/simulation/simulation.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/simulation/room.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>

namespace tickwire {
namespace {

constexpr Duration catalog_interval = std::chrono::seconds{1};

constexpr Duration longest_rewind = std::chrono::seconds{10};

std::string random_token() {
    thread_local std::random_device source{"/dev/urandom"};
    std::string token(16, 0);
    std::ranges::generate(token, [] { return static_cast<char>(source()); });
    return token;
}

void validate(const std::vector<GameDefinition>& games, Rates rates) {
    if (!rates.is_valid()) {
        throw std::invalid_argument("the tick rate must be from 1 to " +
                                    std::to_string(Rates::max_tick_rate) +
                                    ", and the frames per snapshot from 1 to the tick rate");
    }
    for (const GameDefinition& game : games) {
        const auto refuse = [&](const std::string& cause) {
            throw std::invalid_argument("game '" + game.name + "': " + cause);
        };
        if (!is_valid_name(game.name)) refuse(name_rule);
        if (std::ranges::count(games, game.name, &GameDefinition::name) > 1) refuse("the name is used twice");
        if (!game.create) refuse("it has no create function");
        if (game.max_rewind < Duration{} || game.max_rewind > longest_rewind)
            refuse("max_rewind must be from 0 to 10 s");
        if (const auto error = check(game.schema)) refuse(error->message);
    }
}

}  // namespace

struct Simulation::OpenRoom {
    OpenRoom(RoomAddress at, const GameDefinition& game, Room::Options options, SimulationStats& counters,
             TimePoint now)
        : address(std::move(at)), room(game, std::move(options), counters, now) {}

    RoomAddress address;
    Room room;
    /// The deadline under which the room stands in the schedule.
    TimePoint scheduled{};
    std::unique_ptr<Bus::Subscription> inbox;
};

Simulation::Simulation(Bus& bus, std::vector<GameDefinition> games, Options options)
    : bus_(bus), games_(std::move(games)), options_(std::move(options)), next_epoch_(options_.first_epoch) {
    if (!options_.make_token) options_.make_token = random_token;
    validate(games_, options_.rates);
    for (const GameDefinition& game : games_) {
        subscriptions_.push_back(bus_.subscribe(
            subjects::door(game.name),
            [this, &game](std::string_view payload, TimePoint now) { handle_door(game, payload, now); }));
    }
    subscriptions_.push_back(bus_.subscribe(
        subjects::catalog_request, [this](std::string_view, TimePoint now) { publish_catalog(now); }));
}

Simulation::~Simulation() = default;

void Simulation::advance(TimePoint now) {
    if (now >= next_catalog_) publish_catalog(now);
    while (!schedule_.empty() && schedule_.begin()->first <= now) {
        OpenRoom& entry = *schedule_.begin()->second;
        entry.room.advance(now);
        settle(entry);
    }
}

TimePoint Simulation::deadline() const {
    return schedule_.empty() ? next_catalog_ : std::min(next_catalog_, schedule_.begin()->first);
}

SimulationStats Simulation::stats() const {
    SimulationStats stats = counters_;
    stats.rooms = rooms_.size();
    for (const auto& [address, entry] : rooms_) stats.players += entry->room.roster().seat_count();
    return stats;
}

void Simulation::handle_door(const GameDefinition& game, std::string_view payload, TimePoint now) {
    const auto message = parse<v1::DoorMessage>(payload);
    if (!message || !is_valid_name(message->room())) return;
    const RoomAddress address{game.name, message->room()};

    const auto found = rooms_.find(address);
    if (found == rooms_.end() && !message->has_enter()) return;
    if (found == rooms_.end() && rooms_.size() >= options_.max_rooms) {
        Publisher refusal{{}, next_epoch_++};
        refusal.dismiss(key_of(message->member()), {CloseCode::unavailable, "the server has too many rooms"});
        bus_.publish(subjects::from_room(address), std::move(refusal.take_messages().front()));
        return;
    }
    OpenRoom& entry = found == rooms_.end() ? open(game, address, now) : *found->second;
    entry.room.handle(*message, now);
    settle(entry);
}

Simulation::OpenRoom& Simulation::open(const GameDefinition& game, const RoomAddress& address,
                                       TimePoint now) {
    const Room::Options options{.name = address.room,
                                .rates = options_.rates,
                                .epoch = next_epoch_++,
                                .make_token = options_.make_token};
    OpenRoom& entry = *(rooms_[address] = std::make_unique<OpenRoom>(address, game, options, counters_, now));
    entry.inbox = bus_.subscribe(subjects::to_room(address), [&entry](std::string_view payload, TimePoint) {
        if (const auto message = parse<v1::MemberMessage>(payload)) entry.room.handle(*message);
    });
    notify(address, "opened");
    return entry;
}

void Simulation::settle(OpenRoom& entry) {
    for (std::string& message : entry.room.take_messages()) {
        bus_.publish(subjects::from_room(entry.address), std::move(message));
    }
    for (command::Job& job : entry.room.take_jobs()) start_job(entry, std::move(job));

    schedule_.erase({entry.scheduled, &entry});
    if (!entry.room.is_over()) {
        entry.scheduled = entry.room.deadline();
        schedule_.emplace(entry.scheduled, &entry);
        return;
    }
    const auto& failure = entry.room.failure();
    notify(entry.address, failure ? "failed: " + *failure : "closed", failure.has_value());
    rooms_.erase(rooms_.find(entry.address));
}

void Simulation::start_job(const OpenRoom& entry, command::Job job) {
    const auto then = std::make_shared<std::function<void()>>();
    const auto work = [then, job = std::move(job)] {
        try {
            *then = job();
        } catch (...) {
            *then = [error = std::current_exception()] { std::rethrow_exception(error); };
        }
    };
    const auto done = [this, then, address = entry.address, epoch = entry.room.epoch()](TimePoint now) {
        const auto found = rooms_.find(address);
        if (found == rooms_.end() || found->second->room.epoch() != epoch) return;
        found->second->room.finish_job(*then, now);
        settle(*found->second);
    };
    options_.background(work, done);
}

void Simulation::publish_catalog(TimePoint now) {
    v1::Catalog catalog;
    for (const GameDefinition& game : games_) catalog.add_games(game.name);
    for (const auto& [address, entry] : rooms_) {
        v1::Catalog::Room& room = *catalog.add_rooms();
        room.set_game(address.game);
        room.set_name(address.room);
        room.set_players(static_cast<std::uint32_t>(entry->room.roster().claim_count()));
        room.set_capacity(
            static_cast<std::uint32_t>(std::min<std::size_t>(entry->room.capacity(), UINT32_MAX)));
        room.set_locked(entry->room.is_locked());
    }
    bus_.publish(subjects::catalog, catalog.SerializeAsString());
    next_catalog_ = now + catalog_interval;
}

void Simulation::notify(const RoomAddress& address, const std::string& text, bool is_failure) const {
    if (options_.notify)
        options_.notify({"room " + address.game + "/" + address.room + " " + text, is_failure});
}

}  // namespace tickwire

#include "tests/support/match.hpp"

namespace tickwire::testing {

Match::Match(GameDefinition game, const Options& options)
    : game_(std::move(game)),
      options_(options),
      agenda_(TimePoint{options.uptime}),
      bus_(agenda_, options.seed) {
    add_simulation();
    add_gateway();
    advance_gateways();
}

VirtualClient& Match::join(ClientOptions options, Link link) {
    if (options.game.empty()) options.game = game_.name;
    return clients_.emplace_back(agenda_, [this] { return next_gateway(); }, std::move(options), link);
}

VirtualSocket& Match::connect(Link link) {
    return sockets_.emplace_back(agenda_, *next_gateway(), link);
}

void Match::run_for(Duration duration) {
    const TimePoint end = now() + duration;
    for (VirtualClient& client : clients_) client.flush();
    bus_.deliver();
    do {
        agenda_.step_to(std::min(next_deadline(), end));
        advance_simulations();
        bus_.deliver();
        for (VirtualClient& client : clients_) {
            if (!client.is_hidden && client.core().deadline().value_or(TimePoint::max()) <= now())
                client.flush();
        }
    } while (now() < end || next_deadline() <= end);
}

void Match::add_simulation(const std::optional<GameDefinition>& game, std::uint32_t version) {
    Process& process = processes_.emplace_back(*this);
    Simulation::Options options = new_simulation();
    options.checkpoint_version = version;
    options.background = [this, &process](const auto& work, const auto& done) {
        process.later(options_.work_time, [work, done](TimePoint then) {
            work();
            done(then);
        });
    };
    process.simulation.emplace(process.port, process, std::vector{game.value_or(game_)}, std::move(options));
}

Simulation::Options Match::new_simulation() {
    return {.id = ++simulations_made_,
            .rates = options_.rates,
            .max_rooms = options_.max_rooms,
            .max_saves = options_.max_saves,
            .room_limits = options_.room_limits,
            .notify = [this](const Notice& notice) { notices_.push_back(notice.text); },
            .first_epoch = static_cast<std::uint64_t>(now().time_since_epoch().count())};
}

void Match::crash_simulation(std::size_t index) {
    processes_.at(index).simulation.reset();
    processes_.at(index).port.is_cut = true;
}

void Match::stall_simulation(Duration duration, std::size_t index) {
    processes_.at(index).stalled_until = now() + duration;
    processes_.at(index).port.is_paused = true;
}

void Match::add_gateway() {
    const auto make_token = [this] { return "token " + std::to_string(++tokens_made_); };
    const auto make_room_code = [this] { return "CODE" + std::to_string(++codes_made_); };
    gateways_.emplace_back(bus_.connect(), Gateway::Options{.id = gateways_.size() + 1,
                                                            .limits = options_.client_limits,
                                                            .make_token = make_token,
                                                            .make_room_code = make_room_code,
                                                            .verify_token = options_.verify_token,
                                                            .find_key = options_.find_key});
    bus_.deliver();
}

void Match::crash_gateway(std::size_t index) {
    GatewayProcess& process = gateways_.at(index);
    process.is_dead = process.port.is_cut = process.port.is_paused = true;
    for (VirtualClient& client : clients_) {
        if (client.is_connected_to(process.gateway)) client.socket().reset();
    }
}

Hosting& Match::add_hosting(Hosting::Options options) {
    Process& process = processes_.emplace_back(*this);
    options.simulation = [this] { return new_simulation(); };
    return process.hosting.emplace(process.port, process, std::move(options), [] {});
}

void Match::crash_hosting() {
    const auto last =
        std::ranges::find_if(processes_.rbegin(), processes_.rend(),
                             [](const Process& process) { return process.hosting.has_value(); });
    last->hosting.reset();
    last->port.is_cut = true;
}

void Match::lose_next_publication() {
    bus_.loses = [is_spent = false](std::string_view subject, const std::string& /*payload*/) mutable {
        return subject.starts_with("tickwire.from") && !std::exchange(is_spent, true);
    };
}

Gateway* Match::next_gateway() {
    for (std::size_t tries = 0; tries < gateways_.size(); ++tries) {
        GatewayProcess& process = gateways_[connections_made_++ % gateways_.size()];
        if (!process.is_dead) return &process.gateway;
    }
    return nullptr;
}

void Match::advance_gateways() {
    for (GatewayProcess& process : gateways_) {
        if (!process.is_dead) process.gateway.advance(now());
    }
    agenda_.at(now() + Gateway::advance_interval, [this] { advance_gateways(); });
}

void Match::advance_simulations() {
    for (Process& process : processes_) {
        process.port.is_paused = now() < process.stalled_until;
        if (process.simulation && now() >= std::max(process.simulation->deadline(), process.stalled_until))
            process.simulation->advance(now());
        if (process.hosting && now() >= process.hosting->deadline()) process.hosting->advance(now());
    }
}

TimePoint Match::next_deadline() {
    TimePoint next = agenda_.next();
    for (const Process& process : processes_) {
        if (process.simulation)
            next = std::min(next, std::max(process.simulation->deadline(), process.stalled_until));
        if (process.hosting) next = std::min(next, process.hosting->deadline());
    }
    for (VirtualClient& client : clients_) {
        if (!client.is_hidden) next = std::min(next, client.core().deadline().value_or(next));
    }
    return next;
}

Match::Process::Process(Match& of)
    : match(of), port(of.bus_.connect()), store(of.stored_, [this](const auto& action) {
          match.agenda_.at(match.now() + match.bus_.draw_delay(), [this, action] { action(match.now()); });
      }) {}

void Match::Process::get(Key key, Done done) {
    if (match.bus_.fails_request(port)) return answering(std::move(done))({Status::failed}, {});
    store.get(std::move(key), answering(std::move(done)));
}

void Match::Process::put(Key key, Revision expected, MakeValue make_value, Done done) {
    if (match.bus_.fails_request(port)) return answering(std::move(done))({Status::failed}, {});
    if (const auto cause = why_unwritable())
        return later(
            {}, std::bind_front(done, Result{.status = Status::failed, .error = *cause, .is_lasting = true}));
    const auto write = [=, this] { store.put(key, expected, make_value, answering(done)); };
    if (match.store_limits_.write_time == Duration{}) return write();
    writes_end = std::max(writes_end, match.now()) + match.store_limits_.write_time;
    match.agenda_.at(writes_end, write);
    later(writes_end - match.now(), std::bind_front(&Process::give_turns, this));
}

bool Match::Process::wait_if_backlogged(const std::function<void(TimePoint)>& turn) {
    if (turns.empty() && has_room()) return false;
    turns.push_back(turn);
    return true;
}

void Match::Process::give_turns(TimePoint now) {
    for (; !turns.empty() && has_room(); turns.pop_front()) turns.front()(now);
}

std::optional<std::string> Match::Process::why_unwritable() const {
    return match.store_limits_.is_full ? std::optional{"the store is full"} : std::nullopt;
}

void Match::Process::erase(Key key, Revision before, Done done) {
    if (match.bus_.fails_request(port)) return answering(std::move(done))({Status::failed}, {});
    store.erase(std::move(key), before, answering(std::move(done)));
}

void Match::Process::erase_under(Key parent, Revision before, Done done) {
    if (match.bus_.fails_request(port)) return answering(std::move(done))({Status::failed}, {});
    store.erase_under(std::move(parent), before, answering(std::move(done)));
}

void Match::Process::later(Duration delay, std::function<void(TimePoint)> action) {
    match.agenda_.at(match.now() + delay, [this, action = std::move(action)] {
        if (match.now() < stalled_until) return later(stalled_until - match.now(), action);
        if (simulation || hosting) action(match.now());
    });
}

Store::Done Match::Process::answering(Done done) {
    return [this, done = std::move(done)](Result result, TimePoint /*now*/) {
        const bool has_failed = result.status == Status::failed || match.bus_.fails_request(port);
        if (has_failed) result = {.status = Status::failed, .error = "no answer"};
        later(has_failed ? std::chrono::milliseconds{100} : Duration{},
              [done, result](TimePoint then) { done(result, then); });
    };
}

}  // namespace tickwire::testing

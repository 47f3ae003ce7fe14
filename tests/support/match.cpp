#include "tests/support/match.hpp"

namespace tickwire::testing {

Match::Match(GameDefinition game, Options options)
    : game_(game.name),
      agenda_(TimePoint{options.uptime}),
      simulation_(lossy_bus_, {std::move(game)}, simulation_options(options)),
      gateway_(bus_, {}) {
    advance_gateway();
    bus_.deliver(now());
}

VirtualClient& Match::join(ClientOptions options, Link link) {
    if (options.game.empty()) options.game = game_;
    return clients_.emplace_back(agenda_, gateway_, std::move(options), link);
}

VirtualSocket& Match::connect(Link link) {
    return sockets_.emplace_back(agenda_, gateway_, link);
}

void Match::run_for(Duration duration) {
    const TimePoint end = now() + duration;
    for (VirtualClient& client : clients_) client.flush();
    do {
        agenda_.step_to(std::min(next_deadline(), end));
        if (now() >= std::max(simulation_.deadline(), stalled_until_)) simulation_.advance(now());
        bus_.deliver(now());
        for (VirtualClient& client : clients_) {
            if (!client.is_hidden && client.core().deadline().value_or(TimePoint::max()) <= now())
                client.flush();
        }
    } while (now() < end || next_deadline() <= end);
}

void Match::LossyBus::publish(std::string_view subject, std::string payload) {
    if (subject.starts_with("tickwire.from.") && std::exchange(loses_next_publication, false)) return;
    bus.publish(subject, std::move(payload));
}

Simulation::Options Match::simulation_options(const Options& options) {
    const auto background = [this, time = options.work_time](const auto& work, const auto& done) {
        agenda_.at(now() + time, [this, work, done] {
            work();
            done(now());
        });
    };
    return {.rates = options.rates,
            .max_rooms = options.max_rooms,
            .notify = [this](const Simulation::Notice& notice) { notices_.push_back(notice.text); },
            .background = background,
            .make_token = [this] { return "token " + std::to_string(++tokens_made_); }};
}

void Match::advance_gateway() {
    gateway_.advance(now());
    agenda_.at(now() + Gateway::advance_interval, [this] { advance_gateway(); });
}

TimePoint Match::next_deadline() {
    TimePoint next = std::min(agenda_.next(), std::max(simulation_.deadline(), stalled_until_));
    for (VirtualClient& client : clients_) {
        if (!client.is_hidden) next = std::min(next, client.core().deadline().value_or(next));
    }
    return next;
}

}  // namespace tickwire::testing

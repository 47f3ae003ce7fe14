#include "tests/support/match.hpp"

namespace tickwire::testing {

Match::Match(GameDefinition game, Options options)
    : game_(game.name),
      agenda_(TimePoint{options.uptime}),
      simulation_(bus_, {std::move(game)},
                  {.rates = options.rates,
                   .max_rooms = options.max_rooms,
                   .notify = [this](const Simulation::Notice& notice) { notices_.push_back(notice.text); }}),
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

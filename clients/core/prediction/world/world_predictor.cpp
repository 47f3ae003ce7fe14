#include "clients/core/prediction/world/world_predictor.hpp"

#include "clients/core/prediction/world/misprediction.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// A replay stops this far short of `max_lead`, so that steps can go on until the next snapshot.
constexpr Duration lead_reserve = std::chrono::milliseconds{150};
/// A prediction that moves on by more than this at once is not eased.
constexpr Duration max_eased_skip = std::chrono::milliseconds{250};
/// After this many snapshots with no drawn frame, as in a hidden tab, the prediction starts over.
constexpr std::size_t max_snapshot_backlog = 64;

class SingleSource final : public detail::WorldSource {
public:
    explicit SingleSource(std::unique_ptr<WorldRules> rules) : rules_(std::move(rules)) {}
    [[nodiscard]] std::shared_ptr<WorldRules> rules() override { return rules_; }

private:
    std::shared_ptr<WorldRules> rules_;
};

}  // namespace

std::shared_ptr<detail::WorldSource> make_world_source(std::unique_ptr<WorldRules> rules) {
    return std::make_shared<SingleSource>(std::move(rules));
}

std::unique_ptr<WorldPrediction> detail::WorldSource::start(WorldPrediction::Session session) const {
    return std::make_unique<WorldPredictor>(session);
}

WorldPredictor::WorldPredictor(Session session) : session_(session), composer_(session.smoother) {}

void WorldPredictor::use(const std::shared_ptr<detail::WorldSource>& source, const RoomOrigin& origin) {
    is_drawing_ = true;
    origin_ = origin;
    if (source == source_) return;
    run_.reset();
    source_ = source;
    rules_ = source ? source->rules() : nullptr;
    if (!source) entities_.reset();
}

void WorldPredictor::handle_snapshot(const StateChanges& changes, const SnapshotDecoder& decoder,
                                     EntityId avatar) {
    if (run_ && run_->server.backlog() == max_snapshot_backlog) {
        run_.reset();
        is_drawing_ = false;
    }
    if (!rules_ || !is_drawing_) return;
    if (!run_)
        run_.emplace(Run{{session_.room, session_.smoother.newest()}, PredictedEvents{session_.room.rates}});
    run_->server.apply(changes, decoder, avatar);
}

bool WorldPredictor::reconcile(std::span<const wire::Input> unconfirmed, Frame last_stamp,
                               const Prediction& prediction) {
    replay_debt_ = std::max<Frame>(replay_debt_ - replay_budget, 0);
    if (!run_ || run_->server.backlog() == 0) return false;
    session_.inbox.take_predicted(run_->confirmed);
    if (replay_debt_ > 0) return false;
    const Rates rates = session_.room.rates;
    const PredictedWorld& server = run_->server.world();
    const bool is_first = !run_->stepper;
    if (is_first) {
        rules_->open(session_.room, origin_);
        run_->stepper.emplace(session_.room, *rules_);
    }
    WorldStepper& stepper = *run_->stepper;
    const Frame reached = stepper.world().frame;
    const Frame reach = std::max<Frame>(rates.whole_frames_in(max_lead - lead_reserve), 1);
    const Frame target = std::max({reached, server.frame, std::min(last_stamp, server.frame + reach)});

    report_misprediction(prediction);
    ServerWorld::News news = run_->server.take_news();
    tell_rules(news.others);
    stepper.roll_back(server, unconfirmed);
    Outcome outcome{.despawned = std::move(news.despawned)};
    while (stepper.world().frame < target) step_once(stepper.world().frame < reached, prediction, outcome);
    replay_debt_ = target - server.frame;

    run_->events.handle_replay(server.frame, std::exchange(run_->confirmed, {}), std::move(outcome.events));
    if (!entities_) entities_.emplace(rates);
    const bool has_moved = entities_->correct(stepper.world(), outcome.despawned, news.left_view);
    if (is_first || target - reached > rates.whole_frames_in(max_eased_skip)) entities_->drop_errors();
    return has_moved && !is_first && target == reached;
}

void WorldPredictor::decay_errors(double ticks, const Prediction& prediction) {
    if (entities_) entities_->decay_errors(ticks, prediction.ease);
}

void WorldPredictor::step(const wire::Input& input, const Prediction& prediction) {
    if (!run_ || !run_->stepper) return;
    WorldStepper& stepper = *run_->stepper;
    stepper.add(input);
    const Rates rates = session_.room.rates;
    const Frame limit = run_->server.world().frame + rates.whole_frames_in(max_lead) + rates.send_every;
    if (stepper.world().frame >= std::min(input.frame, limit)) return;
    Outcome outcome;
    step_once(false, prediction, outcome);
    run_->events.handle_step(std::move(outcome.events));
    entities_->step(stepper.world(), outcome.despawned);
}

void WorldPredictor::interpolate(double fraction) {
    if (entities_) entities_->interpolate(fraction);
}

Scene& WorldPredictor::compose() {
    Scene& scene = composer_.compose(entities_ ? std::optional{entities_->draw()} : std::nullopt);
    if (run_) run_->events.move_to(scene.events);
    return scene;
}

std::optional<EntityId> WorldPredictor::avatar() const {
    return run_ && run_->stepper ? std::optional{run_->stepper->avatar()} : std::nullopt;
}

void WorldPredictor::tell_rules(const std::vector<StateChanges>& others) {
    for (const StateChanges& changes : others) {
        std::vector<EntityId> removed;
        removed.reserve(changes.removed.size());
        for (const StateChanges::Removal& removal : changes.removed) removed.push_back(removal.id);
        if (!changes.entities.empty() || !removed.empty()) rules_->update_others(changes.entities, removed);
    }
}

void WorldPredictor::report_misprediction(const Prediction& prediction) {
    const PredictedWorld& server = run_->server.world();
    const auto predicted = std::ranges::find(run_->history, server.frame, &PredictedWorld::frame);
    if (predicted != run_->history.end() && prediction.on_misprediction) {
        if (const auto found = first_misprediction(*predicted, server)) prediction.on_misprediction(*found);
    }
    run_->history.clear();
}

void WorldPredictor::step_once(bool is_replay, const Prediction& prediction, Outcome& outcome) {
    StepEffects effects = run_->stepper->step(is_replay);
    const PredictedWorld& world = run_->stepper->world();
    // The server's copy of an event is rounded, and equal values make the surest match.
    for (Record& event : effects.events)
        outcome.events.push_back({world.frame, as_received(std::move(event))});
    for (Entity& entity : effects.despawned) outcome.despawned.push_back(std::move(entity));
    if (prediction.on_misprediction && world.frame % session_.room.rates.send_every == 0)
        run_->history.push_back(world);
}

}  // namespace tickwire

#include <tickwire/interpolator.hpp>

#include "clients/interpolation/methods/corrector.hpp"
#include "clients/interpolation/scene/scene_builder.hpp"
#include "clients/interpolation/timeline/state_check.hpp"
#include "clients/interpolation/timeline/timeline.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

constexpr Duration jitter_window = std::chrono::seconds{3};
constexpr double jitter_quantile = 0.9;

/// Thousands of years either way, within which no difference of two times overflows.
TimePoint in_range(TimePoint time) {
    constexpr Duration limit = Duration::max() / 8;
    return std::clamp(time, TimePoint{-limit}, TimePoint{limit});
}

}  // namespace

class Interpolator::Impl {
public:
    Impl(Schema schema, Rates rates)
        : schema_(std::move(schema)),
          rates_(rates),
          lanes_{Lane{rates, {}}},
          lane_of_kind_(schema_.entities.size() + 1),
          arrivals_(rates),
          stage_(schema_.room) {}

    std::optional<Error> push(State state, TimePoint now, std::optional<Duration> round_trip) {
        if (auto error = admit(state, schema_)) return error;
        if (has_ended_) begin_epoch();
        if (!states_.is_news(state.frame)) return std::nullopt;

        round_trip_ = round_trip.value_or(round_trip_);
        last_arrival_ = now;
        arrivals_.record(state.frame, now);
        accept(std::move(state), now);

        std::size_t spent = states_.size();
        for (const Lane& lane : lanes_) spent = std::min(spent, lane.spent_states(states_, now));
        states_.drop_oldest(spent);
        return std::nullopt;
    }

    Scene& sample(TimePoint now) {
        Scene& scene = stage_.scene();
        if (states_.empty()) {
            scene.room = blank_room_;
            return scene;
        }
        if (has_ended_) now = last_sample_.value_or(last_arrival_);

        bool is_recast = false;
        for (std::size_t i = 0; i < lanes_.size(); ++i)
            is_recast |= aim(shots_[i], lanes_[i].advance(states_, now));
        keep_time(scene, now);
        stage_.show(shots_, lane_of_kind_, is_recast);
        return scene;
    }

    std::optional<Error> set_smoothing(const Smoothing& smoothing, const std::vector<KindSmoothing>& kinds) {
        if (auto error = check(smoothing)) return error;
        if (auto error = check(kinds, schema_)) return error;

        // Each lane carries on from the timeline that its kind was on.
        std::vector<Lane> lanes{lanes_.front()};
        lanes.front().retune(smoothing);
        for (std::size_t kind = 0; kind < lane_of_kind_.size(); ++kind) {
            const Lane& previous = lanes_[std::exchange(lane_of_kind_[kind], 0)];
            for (const KindSmoothing& entry : kinds) {
                if (kind == schema_.entities.size() || entry.kind != schema_.entities[kind].name()) continue;
                lane_of_kind_[kind] = lanes.size();
                lanes.emplace_back(previous).retune(entry.smoothing);
            }
            if (lanes[lane_of_kind_[kind]].method() != previous.method()) forget_corrections(kind);
        }
        lanes_ = std::move(lanes);
        shots_ = std::vector<Shot>(lanes_.size());
        return std::nullopt;
    }

    [[nodiscard]] SmoothingStats stats() const {
        SmoothingStats stats{.round_trip = round_trip_, .guessing = guessing_};
        if (states_.empty()) return stats;

        const Lane& lane = lanes_.front();
        const TimePoint now = std::max(last_sample_.value_or(last_arrival_), last_arrival_);
        const Moment moment = lane.peek(states_, now);
        const ArrivalHistory::Lateness lateness = arrivals_.lateness(jitter_window);
        if (is_delayed(lane.method())) {
            const FrameTime typical = FrameTime{moment.newest} + (moment.since_arrival - lateness.median());
            stats.delay = duration_of(typical - moment.time);
        }
        stats.jitter = duration_of(lateness.quantile(jitter_quantile) - lateness.median());
        stats.buffer_depth = lane.method() == Method::queue
                                 ? longest_queue()
                                 : states_.size() - 1 - states_.index_at(moment.time);
        stats.stale = moment.overrun >= std::max(lane.horizon(), 2.0 * rates_.send_every);
        return stats;
    }

    void reset() { has_ended_ = true; }

private:
    [[nodiscard]] std::size_t lane_of(const Sample& sample) const {
        return lane_of_kind_[sample.track->kind];
    }
    [[nodiscard]] std::size_t shown(const Moment& moment) const {
        return states_.index_at(std::min(moment.time, FrameTime{moment.newest}));
    }

    /// Returns whether its roster has changed.
    bool aim(Shot& shot, const Moment& moment) const {
        const std::size_t index = shown(moment);
        const Shot last = shot;
        shot = {.moment = moment, .samples = states_.samples(index), .roster = states_.roster(index)};
        shot.frame = shot.samples.front().frame;
        shot.is_new = shot.frame != last.frame || shot.roster != last.roster;
        return shot.roster != last.roster;
    }

    [[nodiscard]] Duration duration_of(double frames) const {
        constexpr double longest_seconds = 1e9;
        return from_seconds(std::clamp(frames / rates_.tick_rate, -longest_seconds, longest_seconds));
    }

    /// Not counting the state that is being chased.
    [[nodiscard]] std::size_t longest_queue() const {
        int waiting = 1;
        for (const Sample& sample : states_.samples(states_.size() - 1)) {
            if (lane_of(sample) == 0) waiting = std::max(waiting, sample.track->waiting);
        }
        return static_cast<std::size_t>(waiting - 1);
    }

    /// A leap of over a second is shown as a cut.
    [[nodiscard]] bool is_leap(FrameTime from, FrameTime to) const { return to - from > rates_.tick_rate; }

    void begin_epoch() {
        for (Lane& lane : lanes_) lane.reset();
        states_.clear();
        arrivals_.clear();
        has_ended_ = false;
        is_new_epoch_ = true;
    }

    void accept(State state, TimePoint now) {
        const bool is_first = states_.empty();
        for (std::size_t i = 0; i < lanes_.size() && !is_first; ++i)
            shots_[i].moment = lanes_[i].peek(states_, now);
        if (!is_first) count_guessing(now);
        states_.append(std::move(state), schema_.entities);
        for (std::size_t i = 0; i < lanes_.size(); ++i)
            lanes_[i].handle_arrival(states_.newest(), now, study(i));
        if (is_first) {
            counted_until_ = now;
            return;
        }

        for (std::size_t i = 0; i < lanes_.size(); ++i) {
            const Moment after = lanes_[i].peek(states_, now);
            const bool is_cut =
                after.smoothing->method == Method::automatic && is_leap(shots_[i].moment.time, after.time);
            for (const Sample& sample : states_.samples(shown(shots_[i].moment))) {
                if (lane_of(sample) != i) continue;
                if (is_cut) {
                    sample.track->forget();
                } else {
                    reviser_.revise(sample, shots_[i].moment, after);
                }
            }
        }
    }

    /// Learns from the newest state, if the lane has a use for that.
    Steadiness study(std::size_t lane) {
        Steadiness steadiness;
        if (lanes_[lane].method() != Method::automatic) return steadiness;
        for (Sample& sample : states_.samples(states_.size() - 1)) {
            if (lane_of(sample) != lane) continue;
            learn(sample, rates_);
            steadiness.add(sample);
        }
        return steadiness;
    }

    void keep_time(Scene& scene, TimePoint now) {
        const Moment& moment = shots_.front().moment;
        const bool has_jumped = std::exchange(is_new_epoch_, false) || is_leap(scene.time, moment.time);
        scene.resynced = last_sample_ && has_jumped;
        scene.time = moment.time;
        count_guessing(now);
        last_sample_ = now;
    }

    /// Up to `now`, for which the room's moment must be. An arrival ends a guess, so it is counted then too.
    void count_guessing(TimePoint now) {
        if (now <= counted_until_) return;
        const Moment& moment = shots_.front().moment;
        const double elapsed = rates_.frames_in(now - std::exchange(counted_until_, now));
        const double guessed =
            std::min(moment.overrun, lanes_.front().horizon()) - std::max(moment.overrun - elapsed, 0.0);
        guessing_ += duration_of(std::max(guessed, 0.0));
    }

    /// One method's corrections mean nothing to another.
    void forget_corrections(std::size_t kind) {
        for (std::size_t index = 0; index < states_.size(); ++index) {
            for (const Sample& sample : states_.samples(index)) {
                if (sample.track->kind == kind) sample.track->forget();
            }
        }
    }

    Schema schema_;
    Rates rates_;
    /// The room's comes first.
    std::vector<Lane> lanes_;
    /// By `Track::kind`.
    std::vector<std::size_t> lane_of_kind_;
    StateBuffer states_;
    ArrivalHistory arrivals_;
    Reviser reviser_;
    Stage stage_;
    Record blank_room_{schema_.room};

    /// By lane. Their moments and samples mean nothing between calls.
    std::vector<Shot> shots_;

    /// The states are those of an epoch that is over, and stay until the next begins.
    bool has_ended_ = false;
    bool is_new_epoch_ = false;
    TimePoint last_arrival_;
    std::optional<TimePoint> last_sample_;
    Duration round_trip_{};
    Duration guessing_{};
    TimePoint counted_until_;
};

Interpolator::Interpolator(Schema schema, Rates rates, const Smoothing& smoothing,
                           const std::vector<KindSmoothing>& kinds) {
    if (const auto error = check(schema)) misuse(error->message);
    if (!rates.is_valid())
        misuse("rates: tick_rate must be from 1 to 1000, and send_every from 1 to tick_rate");
    impl_ = std::make_unique<Impl>(std::move(schema), rates);
    if (const auto error = set_smoothing(smoothing, kinds)) misuse(error->message);
}

Interpolator::Interpolator(Interpolator&& other) noexcept = default;
Interpolator& Interpolator::operator=(Interpolator&& other) noexcept = default;
Interpolator::~Interpolator() = default;

std::optional<Error> Interpolator::push(State state, TimePoint now, std::optional<Duration> round_trip) {
    return impl_->push(std::move(state), in_range(now), round_trip);
}

Scene& Interpolator::sample(TimePoint now) {
    return impl_->sample(in_range(now));
}

std::optional<Error> Interpolator::set_smoothing(const Smoothing& smoothing,
                                                 const std::vector<KindSmoothing>& kinds) {
    return impl_->set_smoothing(smoothing, kinds);
}

SmoothingStats Interpolator::stats() const {
    return impl_->stats();
}

void Interpolator::reset() {
    impl_->reset();
}

}  // namespace tickwire

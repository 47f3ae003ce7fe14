#include "clients/native/swarm.hpp"

#include "clients/native/random_brain.hpp"
#include "clients/native/session.hpp"
#include "clients/native/wanderer.hpp"
#include "clients/native/websocket.hpp"

#include <tickwire/client.hpp>

#include <boost/asio/executor_work_guard.hpp>

#include <map>

namespace tickwire {
namespace {

namespace asio = boost::asio;

constexpr Rates display{.tick_rate = 60};
/// Starting all at once would overflow the server's queue of connections to accept.
constexpr std::size_t starts_per_frame = 8;

/// Its memory grows with the spread of the values, and not with the length of the run.
class Histogram {
public:
    void add(Duration value) {
        ++counts_[std::chrono::round<Step>(value)];
        ++total_;
    }

    [[nodiscard]] Duration quantile(double share) const {
        std::uint64_t seen = 0;
        for (const auto& [value, count] : counts_) {
            seen += count;
            if (static_cast<double>(seen) >= share * static_cast<double>(total_)) return value;
        }
        return {};
    }

private:
    using Step = std::chrono::duration<std::int64_t, std::ratio<1, 10'000>>;

    std::map<Step, std::uint64_t> counts_;
    std::uint64_t total_ = 0;
};

/// One client, and the brain that steers it.
class BotClient {
public:
    BotClient(std::shared_ptr<Session> session, Bot::Brain brain, std::uint64_t seed)
        : session_(std::move(session)), brain_(std::move(brain)), wanderer_(seed) {}

    /// Returns the round trip, if the bot has a connection.
    std::optional<Duration> play_frame() {
        return session_->update([this](LinkedCore& linked) -> std::optional<Duration> {
            const Scene& scene = linked.sample(Client::now());
            if (linked.core().state() != ConnectionState::joined) return std::nullopt;
            steer(linked.core(), scene);
            wanderer_.play(linked.core(), Client::now());
            return linked.core().stats().round_trip;
        });
    }

    void leave() {
        session_->update([](LinkedCore& linked) { linked.leave_at_once(Client::now()); });
    }

    [[nodiscard]] bool has_ended() const {
        return session_->inspect(&ClientCore::state) == ConnectionState::closed;
    }

    void add_to(SwarmReport& report) const {
        report.bytes_sent += session_->bytes_sent();
        session_->inspect([&report](const ClientCore& core) {
            report.bytes_received += core.stats().bytes_received;
            if (core.room() != nullptr) return add_session(core, report);
            if (core.state() == ConnectionState::closed) report.refusals.push_back(core.closure());
        });
    }

private:
    void steer(ClientCore& core, const Scene& scene) {
        if (!input_) input_.emplace(core.room()->schema.input);
        brain_(scene, core.avatar(), *input_);
        if (const auto error = core.set_input(*input_)) {
            throw std::runtime_error("a bot's input was refused: " + error->message);
        }
    }

    static void add_session(const ClientCore& core, SwarmReport& report) {
        const ClientStats stats = core.stats();
        const bool is_playing = core.state() == ConnectionState::joined;
        ++report.connected;
        report.playing += is_playing ? 1 : 0;
        // Every lost connection has ended in a resume, except a current one.
        report.disconnects += stats.resumes + (is_playing ? 0 : 1);
        report.resumes += stats.resumes;
        report.snapshots += stats.snapshots;
        report.snapshots_skipped += stats.snapshots_skipped;
        report.corrections += stats.corrections;
        add_interruptions(core, report);
    }

    static void add_interruptions(const ClientCore& core, SwarmReport& report) {
        const Interruptions& interruptions = core.continuity()->interruptions();
        report.rollbacks += interruptions.rollbacks;
        report.restarts += interruptions.restarts;
        report.seats_changed += interruptions.seats_changed;
        report.most_rolled_back = std::max(report.most_rolled_back, interruptions.most_rolled_back);
        // A pause that is still going on counts too, or a room that never came back would report no pause.
        const bool is_waiting = core.state() != ConnectionState::closed;
        const Duration silence = is_waiting ? core.continuity()->silence(Client::now()) : Duration{};
        report.longest_pause = std::max({report.longest_pause, interruptions.longest_pause, silence});
    }

    std::shared_ptr<Session> session_;
    Bot::Brain brain_;
    Wanderer wanderer_;
    std::optional<Record> input_;
};

}  // namespace

class Swarm::Impl {
public:
    explicit Impl(SwarmOptions options)
        : options_(std::move(options)), dial_(websocket_dialer(io_, ServerUrl::from_base(options_.url))) {
        if (!options_.bot.create) options_.bot.create = random_brain;
    }

    // NOLINTNEXTLINE(bugprone-exception-escape): no brain or step runs here, and sockets do not throw.
    ~Impl() {
        for (BotClient& bot : bots_) bot.leave();
        keep_running_.reset();
        io_.run();
    }

    void play_frame() {
        const TimePoint start = Client::now();
        for (std::size_t i = 0; i < starts_per_frame && bots_.size() < options_.count; ++i) add_bot();
        const Duration interval = start - std::exchange(frame_start_, start);
        for (BotClient& bot : bots_) {
            if (const auto round_trip = bot.play_frame()) count_frame(interval, *round_trip);
        }

        // When the thread cannot keep up, the sockets still get half of its time.
        const TimePoint end = Client::now();
        const Duration next_frame = display.duration_of(display.whole_frames_in(start - created_) + 1);
        io_.run_until(std::max(created_ + next_frame, end + (end - start)));
    }

    [[nodiscard]] bool has_ended() const {
        return bots_.size() == options_.count && std::ranges::all_of(bots_, &BotClient::has_ended);
    }

    [[nodiscard]] Duration elapsed() const { return first_join_ ? Client::now() - *first_join_ : Duration{}; }

    [[nodiscard]] SwarmReport report() const {
        SwarmReport report{.round_trip_median = round_trips_.quantile(0.5),
                           .round_trip_p99 = round_trips_.quantile(0.99),
                           .elapsed = elapsed(),
                           .played = played_,
                           .frames = frames_};
        for (const BotClient& bot : bots_) bot.add_to(report);
        return report;
    }

private:
    void add_bot() {
        ClientOptions client = options_.client;
        client.network.seed += bots_.size();
        if (options_.make_token) client.token = options_.make_token(bots_.size() + 1);
        const std::uint64_t seed = client.network.seed;
        Bot::Brain brain = options_.bot.create(seed);
        std::shared_ptr<Session> session = Session::start(io_, dial_, std::move(client));
        session->update(
            [this](LinkedCore& linked) { linked.core().set_prediction(options_.bot.prediction); });
        bots_.emplace_back(std::move(session), std::move(brain), seed);
    }

    void count_frame(Duration interval, Duration round_trip) {
        if (!first_join_) first_join_ = frame_start_;
        ++frames_;
        played_ += interval;
        if (round_trip > Duration{}) round_trips_.add(round_trip);
    }

    SwarmOptions options_;
    asio::io_context io_{1};
    asio::executor_work_guard<asio::io_context::executor_type> keep_running_{io_.get_executor()};
    Dialer dial_;
    std::vector<BotClient> bots_;

    TimePoint created_ = Client::now();
    TimePoint frame_start_ = created_;
    std::optional<TimePoint> first_join_;
    Duration played_{};
    std::uint64_t frames_ = 0;
    Histogram round_trips_;
};

Swarm::Swarm(SwarmOptions options) : impl_(std::make_unique<Impl>(std::move(options))) {}

Swarm::~Swarm() = default;

void Swarm::play_frame() {
    impl_->play_frame();
}

bool Swarm::has_ended() const {
    return impl_->has_ended();
}

Duration Swarm::elapsed() const {
    return impl_->elapsed();
}

SwarmReport Swarm::report() const {
    return impl_->report();
}

}  // namespace tickwire

#pragma once

#include "services/simulation/fixed_step.hpp"
#include "services/simulation/game_runner.hpp"
#include "services/simulation/publisher.hpp"
#include "services/simulation/roster.hpp"

#include <optional>
#include <string>
#include <vector>

namespace tickwire {

/// One match: who may be in it, and when it steps. Nothing that its Game throws leaves the room; it closes
/// instead.
class Room {
public:
    static constexpr std::size_t max_jobs = 1024;

    struct Options {
        std::string name;
        Rates rates;
        std::uint64_t epoch = 1;
        std::function<std::string()> make_token;
    };

    /// The definition and the counters must outlive the room.
    Room(const GameDefinition& definition, Options options, SimulationStats& counters, TimePoint now);

    /// Only queues, for the next tick.
    void handle(const v1::MemberMessage& message);

    void handle(const v1::DoorMessage& message, TimePoint now);
    /// Runs what one of the room's jobs has returned.
    void finish_job(const std::function<void()>& then, TimePoint now);
    void advance(TimePoint now);

    // To be taken after each of those three calls.
    [[nodiscard]] std::vector<std::string> take_messages() { return publisher_.take_messages(); }
    [[nodiscard]] std::vector<command::Job> take_jobs() { return std::exchange(jobs_, {}); }
    [[nodiscard]] TimePoint deadline() const { return step_.deadline(); }

    /// No more calls may be made to a room that is over.
    [[nodiscard]] bool is_over() const { return is_over_; }
    /// What the Game threw, if that ended the room.
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

    [[nodiscard]] std::uint64_t epoch() const { return options_.epoch; }
    [[nodiscard]] const Roster& roster() const { return roster_; }
    [[nodiscard]] bool is_locked() const { return is_locked_; }
    [[nodiscard]] std::size_t capacity() const { return definition_.capacity; }

private:
    /// Does something that may call the Game, and then whatever the Game has asked for.
    void run(TimePoint now, const auto& action);
    void carry_out_commands();
    void carry_out(command::Answer answer);
    void carry_out(const command::Send& send);
    void carry_out(const command::Kick& kick);
    void carry_out(command::Lock lock);
    void carry_out(const command::Close& close);
    void carry_out(command::Job job);

    void enter(MemberKey key, const v1::Join& join);
    void resume(MemberKey key, const v1::Join& join);
    void add_member(MemberKey key, const v1::Join& join);
    void welcome(MemberKey key);
    [[nodiscard]] std::optional<Closure> refusal_of_player() const;
    void leave(MemberKey key, bool keeps_seat, TimePoint now);
    void dismiss(MemberKey key, const Closure& closure);
    void unseat(PlayerId player);

    void tick(Frame frame);
    void publish();
    void end(const Closure& closure);

    const GameDefinition& definition_;
    Options options_;
    SimulationStats& counters_;
    FixedStep step_;
    Roster roster_;
    Publisher publisher_;
    /// Made by the first member to enter.
    std::optional<GameRunner> runner_;
    std::vector<command::Job> jobs_;
    std::size_t unfinished_jobs_ = 0;
    bool is_locked_ = false;
    /// Set while nobody is in the room.
    std::optional<TimePoint> empty_since_;
    /// The Game has asked to close, with this reason. That happens with the next snapshot.
    std::optional<std::string> farewell_;
    bool is_over_ = false;
    std::optional<std::string> failure_;
};

}  // namespace tickwire

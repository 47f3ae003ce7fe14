#pragma once

#include "clients/core/connection/unconfirmed.hpp"
#include "clients/core/prediction/controls.hpp"
#include "clients/core/prediction/input_clock.hpp"
#include "clients/core/prediction/lead_clock.hpp"
#include "clients/core/prediction/predictor.hpp"

namespace tickwire {

/// The local player during one epoch. Produces one input per server tick, whatever the display's rate, and
/// gives those inputs to a predictor.
class LocalPlayer {
public:
    /// How much input may be unconfirmed, beyond one round trip's worth. The server could not catch up on
    /// more, so past this limit no input is taken and the player stands still.
    static constexpr Duration max_backlog = std::chrono::milliseconds{500};
    /// How long stamped inputs are kept back while the server's stand-ins do as well. The server stands in
    /// for only 500 ms, and the rest of that must cover a lost packet.
    static constexpr Duration max_repeat_wait = std::chrono::milliseconds{100};

    /// What a drawn frame needs from the rest of the client.
    struct Context {
        Controls& controls;
        Predictor& predictor;
        const Prediction& prediction;
        Duration round_trip;
    };

    /// The first input gets the number after `inputs_before`.
    LocalPlayer(const RoomInfo& room, std::uint64_t inputs_before);

    /// Keeps the unconfirmed inputs, unless the room paces inputs in another way now. The next input then
    /// gets the number after `inputs_before`.
    void handle_new_schema(const Kind& previous_input, const RoomInfo& room, std::uint64_t inputs_before);
    void handle_snapshot(Frame frame, const wire::Personal& personal, Duration round_trip, TimePoint now);

    /// Takes the inputs that are due. Returns whether the prediction was corrected.
    bool advance(const Context& context, TimePoint now);

    /// Whether an input needs the next batch. Any others go with whatever is sent next.
    [[nodiscard]] bool has_unsent() const { return last_needed_ >= inputs_.next_number(); }
    /// Whether a stamped input that differs from the last is unsent. The server would stand in for any other
    /// input correctly, so only such an input has to arrive in time.
    [[nodiscard]] bool has_urgent_input() const { return last_change_ >= inputs_.next_number(); }
    void write(wire::Update& update);
    void resend();

private:
    /// Empty until the lead is known.
    [[nodiscard]] std::optional<double> ticks_due(TimePoint now);
    void take_input(const Context& context);
    /// For a stamped input with the values of the one before.
    [[nodiscard]] bool can_wait(const wire::Input& repeat) const;

    Rates rates_;
    /// In a game with predicted entities, inputs are stamped by `lead_`. Otherwise they are paced by
    /// `clock_`.
    bool is_stamped_;
    InputClock clock_;
    LeadClock lead_;
    Frame last_stamp_ = 0;
    /// The number of the newest stamped input that differed from the one before.
    std::uint64_t last_change_ = 0;
    /// The number of the newest input that cannot wait beyond the next batch.
    std::uint64_t last_needed_ = 0;
    /// Of the newest input that was sent, from which the server makes its stand-ins. 0 if it may have none.
    Frame sent_stamp_ = 0;
    std::uint64_t sent_seen_ = 0;
    /// Ticks until the next input is due, which is also when what is drawn reaches the prediction. Up to 2.
    double ticks_left_ = 1;
    Unconfirmed<wire::Input> inputs_;
};

}  // namespace tickwire

#pragma once

#include <tickwire/game.hpp>

#include <tickwire/v1/host.pb.h>

#include <map>

namespace tickwire {

/// Writes the values as they are, with no quantization.
void write_exact(const Record& record, v1::Record& message);

/// A Game that records its calls in a Turn, for a host to carry out.
class TurnWriter final : public Game {
public:
    /// The schema must outlive this. Unless `admits` is set, every join is accepted without asking the host.
    TurnWriter(const Schema& schema, Rates rates, bool admits)
        : schema_(schema), rates_(rates), admits_(admits) {}

    void open(const std::string& room_name, EntityId first_id);
    void set_connected(PlayerId player, bool is_connected);
    /// Call it before each frame's calls.
    void begin_frame(Frame frame);

    void admit(JoinRequest request) override;
    void join(Player& player) override;
    void leave(Player& player) override;
    void apply_input(Player& player, const Record& input) override;
    void handle_event(Player& player, const Record& event) override;
    void handle_request(Player& player, Request request) override;
    void handle_timer(const std::string& name, const Record& data) override;
    void tick() override;

    /// Ignores an answer that is late, or repeated.
    void handle_answer(const v1::Report::Answer& answer);

    /// The calls so far. Clear them once they are sent.
    [[nodiscard]] v1::Turn& turn() { return turn_; }

private:
    struct Waiting {
        JoinRequest request;
        Frame since = 0;
    };

    const Schema& schema_;
    Rates rates_;
    bool admits_;
    Frame frame_ = 0;
    v1::Turn turn_;
    std::uint64_t last_request_ = 0;
    std::map<std::uint64_t, Waiting> waiting_;
};

}  // namespace tickwire

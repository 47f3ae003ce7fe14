// The tickwire program, with a game whose snapshots have the benchmark's size and do not compress.

#include "tests/bench/fanout/work.hpp"

#include <tickwire/main.hpp>

#include <algorithm>
#include <random>

namespace {

using namespace tickwire;

constexpr Field<Bytes> noise{"noise"};
constexpr Field<Vec2> stick{"stick"};
/// The frame number, the checksum, the lengths and a player's personal part.
constexpr std::size_t other_bytes = 24;

class Noise final : public Game {
public:
    explicit Noise(World& world) : world_(world) {}

    void tick() override {
        // No tick is early, so the promptest one says best when they are due.
        const Duration zero =
            fanout::wall_clock() - fanout::send_interval * world_.frame() / fanout::frames_per_snapshot;
        if (zero < frame_zero_) fanout::announce_frame_zero(frame_zero_ = zero);

        Bytes bytes(fanout::snapshot_bytes - other_bytes);
        std::ranges::generate(bytes, [this] { return static_cast<std::byte>(random_()); });
        world_.room().set(noise, bytes);
    }

private:
    World& world_;
    Duration frame_zero_ = Duration::max();
    std::minstd_rand random_{std::random_device{}()};
};

}  // namespace

int main(int argc, char** argv) {
    const GameDefinition game{.name = "noise",
                              .schema = {.room = {noise}, .input = {stick}},
                              .create = [](World& world) { return std::make_unique<Noise>(world); },
                              .capacity = 20'000};
    return run(argc, argv, {.name = "fanout_game", .games = {game}});
}

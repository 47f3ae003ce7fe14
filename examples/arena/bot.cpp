#include "examples/arena/bot.hpp"

#include "examples/arena/brain.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace arena {
namespace {

class Pilot {
public:
    explicit Pilot(std::uint64_t seed) : brain_(seed) {}

    void operator()(const tickwire::Scene& scene, EntityId avatar, Record& input) {
        // A scene does not say how long its frames are. At another rate, the bot only reacts sooner or later.
        const double frames = scene.time - std::exchange(last_seen_, scene.time);
        const double seconds = std::max(frames, 0.0) * tickwire::Rates{}.tick_seconds();
        const Entity* self = scene.find(avatar);
        if (self == nullptr) return;

        std::vector<const Entity*> entities;
        entities.reserve(scene.entities.size());
        for (const Entity& entity : scene.entities) entities.push_back(&entity);
        input = brain_.think(*self, entities, seconds);
    }

private:
    Brain brain_;
    tickwire::FrameTime last_seen_;
};

}  // namespace

tickwire::Bot remote_bot() {
    return {.game = "arena",
            .create = [](std::uint64_t seed) { return Pilot{seed}; },
            .prediction = {.step = [](Entity& self, const Record& input, tickwire::StepInfo info) {
                step(self, input, info.seconds);
            }}};
}

}  // namespace arena

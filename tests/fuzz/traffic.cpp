#include "tests/fuzz/traffic.hpp"

#include "proto/model/detail.hpp"
#include "tests/fuzz/menagerie.hpp"
#include "tests/fuzz/target.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr Duration draw_interval = 100ms;
constexpr int draws_per_connection = 4;

/// A guess may go beyond what `check` lets into a state.
bool is_finite(const Record& record) {
    return std::ranges::all_of(record.numbers(), [](double number) { return std::isfinite(number); });
}

/// A client's shell that writes down all that passes through it.
class Recorder {
public:
    Recorder(testing::Match& match, ClientOptions options) : match_(match), core_(std::move(options)) {}

    void play() {
        for (int draws = 0; draws < draws_per_connection;) {
            if (core_.state() == ConnectionState::joined) act(++draws);
            require(core_.state() != ConnectionState::closed, "a real client is let in");
            core_.sample(match_.now());
            flush();
            match_.run_for(draw_interval);
            note_in_both(draw_interval);
        }
    }

    void lose_connection() {
        socket_->reset();
        note_in_both(Script::Reconnect{});
        // The wait before the next attempt is not worth a seed's time.
        core_.handle_close({CloseCode::lost}, match_.now() - 1s);
    }

    Traffic traffic;

private:
    void act(int seed) {
        const Schema& schema = core_.room()->schema;
        // A spectator is refused these three, and a player's camera is ignored.
        std::ignore = core_.set_input(filled(Record{schema.input}, seed));
        std::ignore = core_.send(filled(Record{schema.events.back()}, seed));
        for (const RequestKind& request : schema.requests)
            std::ignore = core_.request(0, filled(Record{request.args}, 2 * seed), 10s, match_.now());
        std::ignore = core_.set_camera({2.0 * seed, 0});
        if (core_.owned().is_supported()) {
            const Record values = filled(Record{schema.entities.front()}, seed);
            std::ignore = core_.spawn(values, {}, match_.now());
            if (UploadSlot* first = core_.owned().find(1)) first->set(values, match_.now());
        }
    }

    void flush() {
        while (const auto command = core_.poll(match_.now())) {
            if (std::holds_alternative<ClientCore::Connect>(*command)) connect();
            if (const auto* send = std::get_if<ClientCore::Send>(&*command)) {
                traffic.from_client.steps.emplace_back(send->bytes);
                socket_->write(send->bytes);
            }
        }
    }

    void connect() {
        socket_ = &match_.connect();
        socket_->on_message = [this](const std::string& bytes) {
            traffic.from_server.steps.emplace_back(bytes);
            core_.handle_message(bytes, match_.now());
        };
        socket_->on_close = [](const Closure& closure) {
            require(closure.code == CloseCode::lost, "a real client is not turned away");
        };
        core_.handle_open(match_.now());
    }

    void note_in_both(const Script::Step& step) {
        traffic.from_client.steps.push_back(step);
        traffic.from_server.steps.push_back(step);
    }

    testing::Match& match_;
    ClientCore core_;
    testing::VirtualSocket* socket_ = nullptr;
};

}  // namespace

testing::Match brief_match(GameDefinition game) {
    game.grace = 200ms;
    return testing::Match{std::move(game), {.rates = {.tick_rate = 10, .send_every = 1}}};
}

testing::VirtualClient& join(testing::Match& match, ClientOptions options) {
    options.room = options.game;
    testing::VirtualClient& client = match.join(std::move(options));
    client.frames_per_second = 1s / draw_interval;
    return client;
}

Traffic record_traffic(testing::Match& match, ClientOptions options) {
    options.room = options.game;
    Recorder recorder{match, std::move(options)};
    recorder.play();
    recorder.lose_connection();
    recorder.play();
    return recorder.traffic;
}

void require_drawable(const Scene& scene, const Schema& schema) {
    require(
        std::ranges::adjacent_find(scene.entities, std::greater_equal{}, &Entity::id) == scene.entities.end(),
        "a scene's ids ascend");
    require(scene.time.fraction >= 0 && scene.time.fraction < 1, "a scene's time is a moment");
    require(is_finite(scene.room), "the room's values are finite");
    for (const Entity& entity : scene.entities)
        require(index_of(entity.kind(), schema.entities) && is_finite(entity),
                "an entity is known and finite");
    for (const EntityId id : scene.spawned) require(scene.find(id) != nullptr, "what has spawned is drawn");
    for (const Record& event : scene.events) {
        require(index_of(event.kind(), schema.events).has_value(), "an event is of the schema");
        require_sound(event);
    }
}

}  // namespace tickwire::fuzz

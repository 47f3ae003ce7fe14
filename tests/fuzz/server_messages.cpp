// A server says anything to a client that draws, predicts and answers.

#include "clients/core/wire/serialization.hpp"
#include "clients/rules/game_rules.hpp"
#include "tests/fuzz/menagerie.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/traffic.hpp"
#include "tests/support/yard.hpp"

#include <tickwire/v1/client.pb.h>

#include <set>

namespace tickwire::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t method_count = static_cast<std::uint64_t>(Method::automatic) + 1;
/// From this variant on, the client predicts a world.
constexpr std::uint64_t first_yard = 2 * method_count;
constexpr int max_commands_at_once = 100;

ClientOptions options_of(std::uint64_t variant) {
    return {.game = variant < first_yard ? "menagerie" : "yard",
            .spectator = variant / method_count % 2 == 1,
            .smoothing = {.method = static_cast<Method>(variant % method_count)}};
}

/// No change to a chunk or a row would get past the checksum otherwise. `unpacker` is in step with the
/// client's.
void mend_checksum(wire::Snapshot& snapshot, SnapshotUnpacker& unpacker) {
    snapshot.checksum = checksum_of(snapshot);
    wire::Snapshot unpacked = snapshot;
    unpacker.unpack(unpacked);
    if (snapshot.packed.size() < 2) return;
    const std::uint16_t checksum = packed_checksum(unpacker.row(), unpacked.checksum);
    snapshot.packed.replace(0, 2, {static_cast<char>(checksum), static_cast<char>(checksum >> 8U)});
}

void step_any_avatar(Entity& avatar, const Record& input, StepInfo step) {
    require(!check(avatar) && !check(input), "prediction starts from finite values");
    if (!avatar.numbers().empty()) avatar.numbers().front() += step.seconds;
}

/// The rules may well fail in a world that they were not written for.
Prediction predict_yard() {
    return {.world = std::make_shared<GameSource>(
                [](World& world) { return std::make_unique<testing::yard::Yard>(world); },
                [](const std::exception_ptr& /*failure*/) {}),
            .on_misprediction = [](const Misprediction& /*found*/) {}};
}

class Victim {
public:
    explicit Victim(std::uint64_t variant) : core_(options_of(variant)) {
        core_.set_prediction(variant < first_yard ? Prediction{.step = step_any_avatar} : predict_yard());
        flush();
    }

    void operator()(const std::string& bytes) {
        std::optional<wire::ServerMessage> message = wire::decode(bytes);
        auto* snapshot = message ? std::get_if<wire::Snapshot>(&*message) : nullptr;
        if (snapshot != nullptr) mend_checksum(*snapshot, unpacker_);
        core_.handle_message(snapshot != nullptr ? wire::serialize(*message) : bytes, now_);
        flush();
    }

    void operator()(Duration wait) {
        now_ += wait;
        if (const RoomInfo* room = core_.room()) act(room->schema);
        const Scene& scene = core_.sample(now_);
        if (const RoomInfo* room = core_.room()) require_drawable(scene, room->schema);
        require_changes_told(scene);
        core_.listen({.state = true, .events = true});
        const News news = core_.take_news();
        for (const News::Change& change : news.changed)
            require(!change.properties.empty(), "a change names a property");
        flush();
    }

    void operator()(Script::Reconnect /*step*/) {
        core_.handle_close({CloseCode::lost}, now_);
        now_ = core_.deadline().value_or(now_);
        flush();
    }

private:
    void act(const Schema& schema) {
        // Each may be refused.
        std::ignore = core_.set_input(filled(Record{schema.input}, 1));
        if (!schema.events.empty()) std::ignore = core_.send(Record{schema.events.front()});
        if (!schema.requests.empty() &&
            !core_.request(++last_request_, Record{schema.requests.front().args}, 1s, now_))
            requests_.insert(last_request_);
    }

    void require_one_outcome_each() {
        for (const auto& [id, result] : core_.take_outcomes()) {
            require(requests_.erase(id) == 1, "a request has one outcome");
            if (const auto* reply = std::get_if<Record>(&result)) require_sound(*reply);
        }
        require(requests_.empty() || core_.state() != ConnectionState::closed, "closing ends every request");
    }

    /// A game that only follows these lists must end up with the scene's entities.
    void require_changes_told(const Scene& scene) {
        for (const auto* gone : {&scene.despawned, &scene.left_view}) {
            for (const Entity& entity : *gone) require(shown_.erase(entity.id()) == 1, "what goes was shown");
        }
        for (const EntityId id : scene.spawned) require(shown_.insert(id).second, "what comes was not shown");
        require(std::ranges::equal(shown_, scene.entities, {}, {}, &Entity::id), "each change is told");
    }

    void flush() {
        int commands = 0;
        while (const auto command = core_.poll(now_)) {
            require(++commands < max_commands_at_once, "the client falls silent");
            if (std::holds_alternative<ClientCore::Connect>(*command)) core_.handle_open(now_);
            if (const auto* send = std::get_if<ClientCore::Send>(&*command))
                require(v1::ClientMessage{}.ParseFromString(send->bytes), "the client's answers can be read");
        }
        require(core_.deadline().value_or(TimePoint::max()) > now_, "the client's timer does not spin");
        require_one_outcome_each();
    }

    ClientCore core_;
    SnapshotUnpacker unpacker_;
    TimePoint now_{1h};
    std::set<EntityId> shown_;
    std::set<RequestId> requests_;
    RequestId last_request_ = 0;
};

void run_server(std::string_view input) {
    const Script script = read_script(input);
    Victim victim{script.variant};
    for (const Script::Step& step : script.steps) std::visit(victim, step);
    // Into the time in which states have stopped coming.
    for (const Duration wait : {50ms, 300ms, 2000ms}) victim(wait);
}

Inputs server_seeds() {
    Inputs inputs;
    // Each method, and players and spectators both with a view and without.
    for (const std::uint64_t variant : {0U, 1U, 2U, 3U, 4U, 5U, 10U, 11U, 12U}) {
        testing::Match match = brief_match(
            variant < first_yard ? menagerie(variant % 2 == 1)
                                 : define_game<testing::yard::Yard>("yard", testing::yard::schema));
        inputs.push_back(
            write_script({variant, record_traffic(match, options_of(variant)).from_server.steps}));
    }
    return inputs;
}

}  // namespace

const Target server_messages{"server_messages", server_seeds, run_server};

}  // namespace tickwire::fuzz

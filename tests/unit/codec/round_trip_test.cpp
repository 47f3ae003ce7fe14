#include "clients/core/snapshots/interest_filter.hpp"
#include "clients/core/wire/messages.hpp"
#include "proto/mapping/mapping.hpp"
#include "services/gateway/snapshots/snapshot_coder.hpp"

#include <tickwire/limits.hpp>

#include <gtest/gtest.h>

#include <random>

namespace tickwire {
namespace {

constexpr Field<Vec2> position{"position"};

const Schema schema{
    .entities = {{"dot", {position}},
                 {"marker", {}},
                 {"everything",
                  {Field<double>{"scalar", 1e-6}, Field<Vec3>{"vec3"}, Field<Angle>{"odd", full_turn / 7},
                   Field<Angle>{"fine", full_turn / 65536}, Field<Quaternion>{"rotation"},
                   Field<int>{"integer"}, Field<bool>{"flag"}, Field<std::string>{"text"},
                   Field<std::vector<int>>{"integers"}, Field<std::vector<std::string>>{"texts"}}}},
    .room = {Field<int>{"score"}, Field<Bytes>{"map"}}};

/// States in which entities come, go, rest, coast and leap to the ends of the number range.
class RandomStates {
public:
    explicit RandomStates(unsigned seed) : random_(seed), state_{.room = Record{schema.room}} {
        state_.frame = static_cast<Frame>(random_() >> (12 + below(52)));
    }

    [[nodiscard]] std::size_t below(std::size_t end) { return random_() % end; }

    const State& next() {
        state_.frame += 1 + static_cast<Frame>(below(6));
        const bool is_purge = below(30) == 0;
        std::erase_if(state_.entities, [&](const Entity&) { return is_purge || below(12) == 0; });
        for (std::size_t n = below(4); n > 0; --n) {
            last_id_ += 1 + (below(10) == 0 ? below(std::size_t{1} << 40U) : 0);
            state_.entities.emplace_back(last_id_, schema.entities[below(schema.entities.size())]);
        }
        change(state_.room);
        for (Entity& entity : state_.entities) {
            if (below(3) != 0) change(entity);
            if (below(20) == 0) entity.teleport();
        }
        return state_;
    }

private:
    void change(Record& record) {
        for (double& number : record.numbers()) {
            const double leap = std::ldexp(below(2) == 0 ? 1 : -1, static_cast<int>(below(70)) - 8);
            number = below(15) == 0 ? leap : number + 0.25;
        }
        for (Blob& blob : record.blobs()) {
            if (below(6) == 0) std::visit([this](auto& value) { fill(value); }, blob);
        }
    }

    void fill(char& byte) { byte = static_cast<char>(random_()); }
    void fill(std::int64_t& integer) { integer = static_cast<std::int64_t>(random_()) >> (12 + below(52)); }
    void fill(auto& container) {
        container.resize(below(4));
        for (auto& item : container) fill(item);
    }

    std::mt19937_64 random_;
    State state_;
    EntityId last_id_ = 0;
};

/// The gateway's side.
class Sender {
public:
    Sender& send(const State& state) {
        v1::State message;
        message.set_frame(static_cast<std::uint64_t>(state.frame));
        to_proto(state.room, *message.mutable_room());
        for (const Entity& entity : state.entities) to_proto(schema, entity, *message.add_entities());
        EXPECT_TRUE(coder_.advance(message));
        return *this;
    }

    std::string_view delta() { return coder_.snapshot_for(viewer_, true); }
    std::string_view keyframe() { return coder_.snapshot_for(viewer_, false); }

private:
    Viewer viewer_;
    GatewayStats counters_;
    SnapshotCoder coder_{schema, counters_};
};

std::optional<State> receive(SnapshotDecoder& decoder, std::string_view bytes) {
    const auto message = wire::decode(bytes);
    if (!message || !std::holds_alternative<wire::Snapshot>(*message)) return std::nullopt;
    if (!decoder.decode(std::get<wire::Snapshot>(*message))) return std::nullopt;
    State state = InterestFilter{{.schema = schema}}.visible_state(decoder, 0);
    std::ranges::sort(state.entities, {}, &Entity::id);
    return state;
}

State rounded(State state) {
    state.room = as_received(state.room);
    for (Record& entity : state.entities) entity = as_received(entity);
    return state;
}

TEST(Codec, AnySequenceOfStatesSurvivesWithSkipsAndLateJoins) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        RandomStates states{seed};
        Sender sender;
        // Receiver i joins at step 10 * i, and all but the first skip now and then.
        std::vector<SnapshotDecoder> decoders(4, SnapshotDecoder{schema});
        std::vector<bool> is_current(decoders.size());
        for (std::size_t step = 0; step < 60; ++step) {
            const State& state = states.next();
            Sender& coder = sender.send(state);
            const State expected = rounded(state);
            for (std::size_t i = 0; i < decoders.size(); ++i) {
                const bool receives = step >= 10 * i && (i == 0 || states.below(5) != 0);
                if (receives) {
                    const auto received =
                        receive(decoders[i], is_current[i] ? coder.delta() : coder.keyframe());
                    ASSERT_TRUE(received == expected)
                        << "seed " << seed << ", step " << step << ", receiver " << i;
                }
                is_current[i] = receives;
            }
        }
    }
}

TEST(Codec, ADamagedDeltaNeverGivesAWrongStateOrSpoilsTheBase) {
    RandomStates states{1};
    Sender sender;
    SnapshotDecoder decoder{schema};
    ASSERT_TRUE(receive(decoder, sender.send(states.next()).keyframe()));
    for (int step = 0; step < 12; ++step) {
        const State& state = states.next();
        const std::string delta{sender.send(state).delta()};
        for (std::size_t at = 0; at < delta.size(); ++at) {
            std::string flipped = delta;
            flipped[at] = static_cast<char>(flipped[at] ^ (1U << states.below(8)));
            ASSERT_FALSE(receive(decoder, flipped)) << "byte " << at;
            ASSERT_FALSE(receive(decoder, delta.substr(0, at))) << "length " << at;
        }
        ASSERT_TRUE(receive(decoder, delta) == rounded(state));
    }
}

TEST(Codec, RefusesADeltaWhoseBaseItDoesNotHold) {
    RandomStates states{2};
    Sender sender;
    SnapshotDecoder decoder{schema};
    ASSERT_TRUE(receive(decoder, sender.send(states.next()).keyframe()));
    sender.send(states.next());
    EXPECT_FALSE(receive(decoder, sender.send(states.next()).delta()));
}

TEST(Codec, ArbitraryBytesDecodeToSomethingDrawableOrToNothing) {
    const ChunkCodec codec{schema};
    RandomStates states{3};
    Sender sender;
    int refused = 0;
    for (int round = 0; round < 400; ++round) {
        const auto message = parse<v1::ServerMessage>(sender.send(states.next()).keyframe());
        std::string data = message->snapshot().chunks(0);
        const Chunk base = codec.decode(codec.empty(), data, limits::entities).value().chunk;
        data[states.below(data.size())] = static_cast<char>(states.below(256));

        const auto chunk = codec.decode(round % 2 == 0 ? base : codec.empty(), data, 100);
        refused += chunk ? 0 : 1;
        if (!chunk) continue;
        EXPECT_LE(chunk->chunk.entity_count(), 100U);
        for (std::size_t i = 0; const Table& table : chunk->chunk.tables) {
            const Shape& shape = codec.shapes()[i++];
            for (std::size_t row = 0; row < table.size(); ++row)
                EXPECT_FALSE(check(table.entity(shape, row)));
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, 400);
}

TEST(Codec, RestingAndCoastingEntitiesCostNextToNothing) {
    State state{.room = Record{schema.room}};
    for (EntityId id = 1; id <= 1000; ++id) state.entities.emplace_back(id, schema.entities[0]);
    Sender sender;
    std::size_t bytes = 0;
    for (state.frame = 0; state.frame < 4; ++state.frame) {
        for (Entity& entity : state.entities) {
            entity.set(position,
                       entity.get(position) + Vec2{0.01, -0.07} * static_cast<double>(entity.id() % 9));
        }
        Sender& coder = sender.send(state);
        if (state.frame > 0) bytes = coder.delta().size();
    }
    EXPECT_LT(bytes, 24U);
}

}  // namespace
}  // namespace tickwire

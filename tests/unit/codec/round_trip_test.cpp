#include "clients/core/snapshots/entity_reader.hpp"
#include "clients/core/snapshots/interest_filter.hpp"
#include "clients/core/wire/messages.hpp"
#include "proto/mapping/mapping.hpp"
#include "proto/rules/world_state.hpp"
#include "services/gateway/snapshots/snapshot_coder.hpp"
#include "services/simulation/publishing/state_writer.hpp"

#include <tickwire/limits.hpp>
#include "tests/support/messages.hpp"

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
            const double leap = std::ldexp(below(2) == 0 ? 1 : -1, static_cast<int>(below(60)) - 8);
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

/// A room and its gateway.
class Sender {
public:
    Sender& send(const State& state) {
        World& world = state_.world();
        for (auto next = world.entities().begin(); next != world.entities().end();) {
            if (const EntityId id = next++->first;
                !std::ranges::binary_search(state.entities, id, {}, &Entity::id))
                world.despawn(id);
        }
        for (const Entity& entity : state.entities) state_.put(entity);
        world.room() = state.room;

        v1::Publication publication;
        publication.set_frame(static_cast<std::uint64_t>(state.frame));
        const std::optional<Frame> base = std::exchange(last_frame_, state.frame);
        if (base) publication.set_base(static_cast<std::uint64_t>(*base));
        state_.take_snapshot([&](const ChangeLog::Changes& changes) {
            base ? write_changes(schema, state_.log(), changes, publication)
                 : write_whole(schema, state_.log(), publication);
            write_endings(schema, changes, state_.world().frame(), publication);
        });
        EXPECT_TRUE(coder_.advance(publication, false));
        viewer_.update(coder_.room(), true, scratch_);
        return *this;
    }

    /// `sent` is the gateway's row for the client.
    std::string delta(DeltaRow& sent) {
        const PackedChunks& chunks = coder_.packed_for(viewer_);
        std::string head;
        SnapshotPacker{}.append_head(chunks, nullptr, sent, head);
        return head + chunks.bytes;
    }

    std::string keyframe(DeltaRow& sent) {
        sent.clear();
        return std::string{coder_.snapshot_for(viewer_, false)};
    }

private:
    WorldState state_{schema, {}, {}};
    std::optional<Frame> last_frame_;
    GatewayStats counters_;
    SnapshotCoder coder_{schema, {}, false, counters_};
    Viewer viewer_;
    std::vector<EntityId> scratch_;
};

/// A client, which knows its state only from the changes that it has been told.
struct Receiver {
    DeltaRow sent;
    SnapshotUnpacker unpacker;
    SnapshotDecoder decoder{schema};
    InterestFilter filter{schema.view};
    Record room;
    std::map<EntityId, Entity> entities;
};

std::optional<State> receive(Receiver& receiver, std::string_view bytes) {
    auto message = wire::decode(bytes);
    if (!message || !std::holds_alternative<wire::Snapshot>(*message)) return std::nullopt;
    receiver.unpacker.unpack(std::get<wire::Snapshot>(*message));
    if (!receiver.decoder.decode(std::get<wire::Snapshot>(*message))) return std::nullopt;
    const StateChanges changes = receiver.filter.update(receiver.decoder, {}, {}).value();
    receiver.room = changes.room.value_or(receiver.room);
    for (const auto& [id, is_destroyed, last, frame] : changes.removed)
        EXPECT_TRUE(receiver.entities.erase(id) && is_destroyed);
    for (const Entity& entity : changes.entities) receiver.entities[entity.id()] = entity;

    State state{changes.frame, receiver.room};
    for (const auto& [id, entity] : receiver.entities) state.entities.push_back(entity);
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
        std::vector<Receiver> decoders(4);
        std::vector<bool> is_current(decoders.size());
        for (std::size_t step = 0; step < 60; ++step) {
            const State& state = states.next();
            Sender& coder = sender.send(state);
            const State expected = rounded(state);
            for (std::size_t i = 0; i < decoders.size(); ++i) {
                const bool receives = step >= 10 * i && (i == 0 || states.below(5) != 0);
                if (receives) {
                    DeltaRow& sent = decoders[i].sent;
                    const auto received =
                        receive(decoders[i], is_current[i] ? coder.delta(sent) : coder.keyframe(sent));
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
    Receiver decoder;
    ASSERT_TRUE(receive(decoder, sender.send(states.next()).keyframe(decoder.sent)));
    for (int step = 0; step < 12; ++step) {
        const State& state = states.next();
        const std::string delta = sender.send(state).delta(decoder.sent);
        // The row is spoilt until a keyframe, which a client asks for.
        const SnapshotUnpacker sound = decoder.unpacker;
        for (std::size_t at = 0; at < delta.size(); ++at) {
            std::string flipped = delta;
            flipped[at] = static_cast<char>(flipped[at] ^ (1U << states.below(8)));
            ASSERT_FALSE(receive(decoder, flipped)) << "byte " << at;
            decoder.unpacker = sound;
            ASSERT_FALSE(receive(decoder, delta.substr(0, at))) << "length " << at;
        }
        ASSERT_TRUE(receive(decoder, delta) == rounded(state));
    }
}

TEST(Codec, RefusesADeltaWhoseBaseItDoesNotHold) {
    RandomStates states{2};
    Sender sender;
    Receiver decoder;
    ASSERT_TRUE(receive(decoder, sender.send(states.next()).keyframe(decoder.sent)));
    sender.send(states.next());
    EXPECT_FALSE(receive(decoder, sender.send(states.next()).delta(decoder.sent)));
}

TEST(Codec, ArbitraryBytesDecodeToSomethingDrawableOrToNothing) {
    const SnapshotDecoder decoder{schema};
    const ChunkLayout& layout = decoder.layout();
    RandomStates states{3};
    Sender sender;
    int refused = 0;
    for (int round = 0; round < 400; ++round) {
        Chunk chunk{layout, 0, false};
        DeltaEffects effects{.spare_rows = 100};
        // In odd rounds, the damaged chunk is a delta.
        DeltaRow sent;
        std::string data = testing::last_snapshot({sender.send(states.next()).keyframe(sent)}).chunks.at(0);
        if (round % 2 == 1) {
            ASSERT_TRUE(decode(layout, data, chunk, effects));
            data = testing::last_snapshot({sender.send(states.next()).delta(sent)}).chunks.at(0);
        }
        data[states.below(data.size())] = static_cast<char>(states.below(256));

        const bool is_decoded = decode(layout, data, chunk, effects);
        refused += is_decoded ? 0 : 1;
        if (!is_decoded) continue;
        EXPECT_LE(chunk.row_count(), 100U);
        for (std::size_t i = 0; i < chunk.tables.size(); ++i) {
            for (std::size_t row = 0; row < chunk.tables[i].size(); ++row)
                EXPECT_FALSE(check(read_entity(decoder, i, chunk.tables[i].row(row)).value()));
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, 400);
}

TEST(Codec, RestingAndCoastingEntitiesCostNextToNothing) {
    State state{.room = Record{schema.room}};
    for (EntityId id = 1; id <= 1000; ++id) state.entities.emplace_back(id, schema.entities[0]);
    DeltaRow sent;
    Sender sender;
    std::size_t bytes = 0;
    for (state.frame = 0; state.frame < 4; ++state.frame) {
        for (Entity& entity : state.entities) {
            entity.set(position,
                       entity.get(position) + Vec2{0.01, -0.07} * static_cast<double>(entity.id() % 9));
        }
        Sender& coder = sender.send(state);
        if (state.frame > 0) bytes = coder.delta(sent).size();
    }
    EXPECT_LT(bytes, 24U);
}

}  // namespace
}  // namespace tickwire

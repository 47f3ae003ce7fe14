#pragma once

#include <tickwire/testing.hpp>

#include <gmock/gmock.h>

namespace bazaar {

using namespace tickwire;
using namespace std::chrono_literals;

inline constexpr Field<Vec2> position{"position"};
inline constexpr Field<int> gold{.name = "gold", .owner_only = true};
inline constexpr Field<int> jumps{"jumps"};
inline constexpr Field<int> price{"price"};
inline constexpr Field<int> balance{"balance"};
inline constexpr Field<Vec2> move{.name = "move", .min = -1, .max = 1};
inline constexpr Field<bool> jump{"jump"};
inline constexpr Field<std::string> text{"text"};

inline const Kind trader{"trader", {position, gold, jumps}};
inline const Kind stall{"stall", {position}};
inline const Kind chat{"chat", {text}};
inline const RequestKind buy{.args = {"buy", {price}}, .reply = {balance}};

template <class T>
[[nodiscard]] Record record_of(const Kind& kind, const Field<T>& field,
                               const std::type_identity_t<T>& value) {
    Record record{kind};
    record.set(field, value);
    return record;
}

/// A trader moves by its input in each frame. The rules log their calls, and leave some to the test.
class Bazaar : public Game {
public:
    explicit Bazaar(World& world) : world_(world) {}

    void admit(JoinRequest request) override { on_admit ? on_admit(request) : request.accept(); }

    void join(Player& player) override {
        Entity& self = world_.spawn(world_kind, player.id);
        self.set(gold, 10);
        player.avatar = self.id();
        calls.push_back("join " + player.claims.value_or("sub", "") + player.options.value_or("hat", ""));
    }

    void leave(Player& player) override {
        world_.despawn(player.avatar);
        calls.emplace_back("leave");
    }

    void apply_input(Player& player, const Record& input) override {
        Entity& self = world_.at(player.avatar);
        self.set(position, self.get(position) + input.get(move));
        self.set(jumps, self.get(jumps) + (input.get(jump) ? 1 : 0));
        seen = player.seen;
    }

    void handle_event(Player& /*player*/, const Record& event) override {
        calls.push_back(event.get(text));
        world_.broadcast(event);
    }

    /// A price of zero is never answered.
    void handle_request(Player& player, Request request) override {
        Entity& self = world_.at(player.avatar);
        const int left = self.get(gold) - request.args.get(price);
        if (request.args.get(price) == 0) return;
        if (left < 0) return request.fail("too dear");
        self.set(gold, left);
        request.reply(record_of(buy.reply, balance, left));
    }

    void handle_timer(const std::string& name, const Record& /*data*/) override {
        calls.push_back(name + " at " + std::to_string(world_.frame()));
    }

    void tick() override {
        ++ticks;
        if (on_tick) on_tick();
    }

    [[nodiscard]] std::optional<Record> save() const override { return record_of(buy.args, price, ticks); }
    void restore(const Record& saved, std::span<Player* const> /*players*/) override {
        ticks = saved.get(price);
        if (ticks < 0) throw std::out_of_range("negative ticks");
    }

    Kind world_kind = trader;
    std::function<void(const JoinRequest&)> on_admit;
    std::function<void()> on_tick;
    std::vector<std::string> calls;
    int ticks = 0;
    FrameTime seen;

private:
    World& world_;
};

[[nodiscard]] inline GameDefinition definition() {
    return define_game<Bazaar>("bazaar", {.entities = {trader, stall},
                                          .room = {price},
                                          .input = {move, jump},
                                          .events = {chat},
                                          .view = {.radius = 500},
                                          .requests = {buy}});
}

[[nodiscard]] inline const Entity& self_of(const TestPlayer& player) {
    const Entity* self = player.view().find(player.avatar());
    if (self == nullptr) misuse("the player does not see its avatar");
    return *self;
}

class Kit : public ::testing::Test {
protected:
    Bazaar& rules() { return room.game<Bazaar>(); }

    TestRoom room{definition()};
};

}  // namespace bazaar

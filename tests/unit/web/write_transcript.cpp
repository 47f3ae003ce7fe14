// Plays a seeded match on a poor network, and prints what one native client was given and what it made of it:
//
//     message MICROSECONDS HEX
//     sample MICROSECONDS SCENE
//     method MICROSECONDS NAME
//
// transcript.test.mjs gives the WebAssembly client the same, and spells its scenes in the same way.

#include "tests/support/match.hpp"

#include <bit>
#include <iostream>

namespace tickwire::testing {
namespace {

using namespace std::chrono_literals;

const Kind body{
    "body",
    {Field<double>{"mass"}, Field<Vec2>{"position"}, Field<std::string>{"name"}, Field<Vec3>{"velocity"},
     Field<Angle>{"heading"}, Field<Quaternion>{"rotation"}, Field<int>{"score"}, Field<bool>{"alive"},
     Field<Bytes>{"skin"}, Field<std::vector<int>>{"items"}, Field<std::vector<bool>>{"flags"},
     Field<std::vector<std::string>>{"tags"}, Field<std::vector<Bytes>>{"keys"}}};
/// These names mean something else in JavaScript.
const Kind awkward{"awkward",
                   {Field<int>{"id"}, Field<std::string>{"kind"}, Field<double>{"teleports"},
                    Field<Vec2>{"__proto__"}, Field<bool>{"constructor"}}};
const Schema schema{.entities = {body, awkward},
                    .room = {Field<double>{"tide"}, Field<std::string>{"phase"}}};

const std::vector<std::pair<std::string, Method>> methods{
    {"interpolate", Method::interpolate}, {"lerp", Method::lerp},     {"queue", Method::queue},
    {"reckon", Method::reckon},           {"spline", Method::spline}, {"auto", Method::automatic}};

/// Changes everything at random.
class Churn final : public Game {
public:
    explicit Churn(World& world) : world_(world) {}

    void tick() override {
        if (one_in(12)) ids_.push_back(world_.spawn(one_in(3) ? awkward : body).id());
        stir(world_.room());
        for (const EntityId id : ids_) {
            Entity* entity = world_.find(id);
            if (entity == nullptr) continue;
            stir(*entity);
            if (one_in(100)) entity->teleport();
            if (one_in(100)) world_.despawn(id);
        }
    }

private:
    bool one_in(unsigned odds) { return random_() % odds == 0; }

    void stir(Record& record) {
        for (double& number : record.numbers()) number += static_cast<double>(random_() % 2001) / 1000 - 1;
        for (const Kind::Slot& slot : record.kind().slots()) {
            if (!slot.is_blob() || !one_in(30)) continue;
            std::visit([&](auto& value) { fill(value, slot.type); }, record.blobs()[slot.offset]);
        }
    }

    void fill(std::int64_t& integer, Type type) {
        integer = static_cast<std::int64_t>(random_());
        integer = type == Type::boolean ? integer % 2 : integer * -1000;
    }

    void fill(std::string& text, Type type) {
        text = (type == Type::string ? "\uFEFFé🙂" : "\xff") + std::to_string(random_());
        if (one_in(4)) text.clear();
    }

    template <class Item>
    void fill(std::vector<Item>& list, Type type) {
        list.resize(random_() % 4);
        for (Item& item : list) fill(item, type);
    }

    World& world_;
    std::vector<EntityId> ids_;
    std::minstd_rand random_{7};
};

/// As its bits, so that no difference hides in the rounding.
void print(double number) {
    std::cout << ' ' << std::hex << std::bit_cast<std::uint64_t>(number) << std::dec;
}

void print(std::int64_t integer) {
    print(static_cast<double>(integer));
}

void print(const std::string& bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::cout << " x";
    for (const unsigned char byte : bytes) std::cout << digits[byte / 16] << digits[byte % 16];
}

template <class Item>
void print(const std::vector<Item>& list) {
    std::cout << " [";
    for (const Item& item : list) print(item);
    std::cout << " ]";
}

void print(const Record& record) {
    for (const Kind::Slot& slot : record.kind().slots()) {
        if (slot.is_blob()) {
            std::visit([](const auto& value) { print(value); }, record.blobs()[slot.offset]);
        } else {
            for (const double number : record.numbers().subspan(slot.offset, slot.width())) print(number);
        }
    }
}

void print(const char* label, const Entity& entity) {
    std::cout << ' ' << label << ' ' << entity.id() << ' ' << entity.kind().name() << ' '
              << entity.teleports();
    print(entity);
}

void print(const Scene& scene) {
    print(static_cast<double>(scene.time.frame) + scene.time.fraction);
    print(scene.resynced ? 1.0 : 0.0);
    print(scene.room);
    for (const Entity& entity : scene.entities) print("entity", entity);
    for (const EntityId id : scene.spawned) std::cout << " spawned " << id;
    for (const Entity& entity : scene.despawned) print("despawned", entity);
}

void play() {
    Match match{{"churn", schema, [](World& world) { return std::make_unique<Churn>(world); }}};
    VirtualClient& client =
        match.join({.smoothing = {.method = Method::interpolate, .delay = 70ms, .max_slew = 0.08}},
                   {.latency = 60ms, .jitter = 40ms});
    const auto print_line = [&](const char* what, const auto& content) {
        std::cout << what << ' ' << match.now().time_since_epoch().count();
        print(content);
        std::cout << '\n';
    };
    client.on_draw = [&](const Scene& scene) {
        if (client.core().room() != nullptr) print_line("sample", scene);
    };
    client.socket().on_message = [&, deliver = client.socket().on_message](const std::string& bytes) {
        print_line("message", bytes);
        deliver(bytes);
    };

    match.run_for(1s);
    for (const auto& [name, method] : methods) {
        std::cout << "method " << match.now().time_since_epoch().count() << ' ' << name << '\n';
        const Smoothing smoothing{.method = method};
        if (const auto error =
                client.core().set_smoothing(smoothing, {{"awkward", {.method = Method::lerp}}})) {
            misuse(error->message);
        }
        client.frames_per_second = 60;
        match.run_for(1s);
        client.socket().downlink.stall(600ms);
        client.frames_per_second = 144;
        match.run_for(1500ms);
    }
}

}  // namespace
}  // namespace tickwire::testing

int main() {  // NOLINT(bugprone-exception-escape): the test then fails, with the exception's message.
    tickwire::testing::play();
}

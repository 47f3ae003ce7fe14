#pragma once

#include <tickwire/game.hpp>
#include <tickwire/limits.hpp>

#include <algorithm>
#include <vector>

/// A game whose state is as large as its players ask, up to 1 MiB.
namespace tickwire::ballast {

inline constexpr Field<std::vector<Bytes>> sacks{"sacks"};
inline constexpr Field<int> bytes{"bytes"};
inline const Kind load{"load", {bytes}};

class Ballast final : public Game {
public:
    explicit Ballast(World& world) : world_(world) {}

    void handle_event(Player& /*player*/, const Record& event) override {
        std::vector<Bytes> filled;
        for (auto left = static_cast<std::size_t>(event.get(bytes)); left > 0; left -= filled.back().size()) {
            filled.emplace_back(std::min(left, limits::string_bytes));
        }
        world_.room().set(sacks, filled);
    }

private:
    World& world_;
};

inline GameDefinition definition() {
    return {.name = "ballast", .schema = {.room = {sacks}, .events = {load}}, .create = [](World& world) {
                return std::make_unique<Ballast>(world);
            }};
}

}  // namespace tickwire::ballast

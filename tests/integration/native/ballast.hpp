#pragma once

#include <tickwire/game.hpp>
#include <tickwire/limits.hpp>

#include <algorithm>
#include <stdexcept>
#include <vector>

/// A game whose state is as large as its players ask, up to 1 MiB. Its checkpoints are nine times that size.
namespace tickwire::ballast {

inline constexpr Field<std::vector<Bytes>> sacks{"sacks"};
inline constexpr Field<int> bytes{"bytes"};
inline const Kind load{"load", {bytes}};
inline const Kind hold{"hold", {sacks}};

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

    [[nodiscard]] std::optional<Record> save() const override { return eight_times_the_sacks(); }

    void restore(const Record& saved, std::span<Player* const> /*players*/) override {
        if (saved.get(sacks) != eight_times_the_sacks().get(sacks))
            throw std::runtime_error("the sacks differ");
    }

private:
    [[nodiscard]] Record eight_times_the_sacks() const {
        const std::vector<Bytes> once = world_.room().get(sacks);
        std::vector<Bytes> copies;
        for (int i = 0; i < 8; ++i) copies.insert(copies.end(), once.begin(), once.end());
        Record record{hold};
        record.set(sacks, copies);
        return record;
    }

    World& world_;
};

inline GameDefinition definition() {
    return {.name = "ballast", .schema = {.room = {sacks}, .events = {load}}, .create = [](World& world) {
                return std::make_unique<Ballast>(world);
            }};
}

}  // namespace tickwire::ballast

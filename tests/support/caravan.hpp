#pragma once

#include <tickwire/record.hpp>

#include <array>

/// A kind with every shape, nested three deep.
namespace tickwire::testing::caravan {

enum class Grade { plain, fine, royal };

constexpr auto names_of(Grade /*grade*/) {
    return std::array{"plain", "fine", "royal"};
}

struct Crate {
    std::string label;
    Grade grade = Grade::plain;
    Int64 serial = 0;
    float weight = 0;
    std::vector<Vec2> stops = {};
    std::vector<int> seals = {};

    friend bool operator==(const Crate&, const Crate&) = default;

    static constexpr std::tuple members{
        Member{&Crate::label, "label"},
        Member{&Crate::grade, "grade"},
        Member{&Crate::serial, "serial"},
        Member{&Crate::weight, {.name = "weight", .precision = 0.5, .max = 100}},
        Member{&Crate::stops, "stops"},
        Member{&Crate::seals, "seals"}};
};

struct Wagon {
    Vec2 hitch;
    Crate best;
    Quaternion tilt = {};

    friend bool operator==(const Wagon&, const Wagon&) = default;

    static constexpr std::tuple members{Member{&Wagon::hitch, "hitch"}, Member{&Wagon::best, "best"},
                                        Member{&Wagon::tilt, "tilt"}};
};

using Depots = std::map<std::string, std::vector<Crate>>;

inline constexpr Field<std::string> name{"name"};
inline constexpr Field<Wagon> wagon{"wagon"};
inline constexpr Field<std::vector<Crate>> crates{"crates"};
inline constexpr Field<Depots> depots{"depots"};
inline constexpr Field<Int64> account{"account"};
inline constexpr Field<Grade> rank{"rank"};

inline Kind trader() {
    return {"trader", {name, wagon, crates, depots, account, rank}};
}

/// Its numbers are multiples of their precisions, so that it is sent unchanged.
inline Crate crate(int seed) {
    return {"crate " + std::to_string(seed),    static_cast<Grade>(seed % 3), INT64_MIN + seed,
            static_cast<float>(seed % 100) / 2, {{1, 0.25 * seed}},           {seed, -1}};
}

/// Sets every property of a trader, to values that depend on `seed`.
inline void load(Record& record, int seed) {
    record.set(name, "trader " + std::to_string(seed));
    record.set(wagon, {{0.5 * seed, -2}, crate(seed)});
    record.set(crates, {crate(seed + 1), crate(seed + 2)});
    record.set(depots, {{"", {}}, {"north", {crate(seed + 3)}}, {"Øst", {crate(seed + 4), crate(seed + 5)}}});
    record.set(account, INT64_MAX - seed);
    record.set(rank, Grade::royal);
}

inline Record loaded(int seed) {
    Record record{trader()};
    load(record, seed);
    return record;
}

}  // namespace tickwire::testing::caravan

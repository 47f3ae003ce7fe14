#pragma once

#include <tickwire/error.hpp>
#include <tickwire/time.hpp>

#include <optional>
#include <span>

namespace tickwire {

/// A numeric setting's value, and the range that it must be in.
struct SettingRange {
    enum class Unit { none, seconds, send_intervals };

    /// As C++ spells it.
    const char* name = "";
    double value = 0;
    int min = 0;
    int max = 0;
    Unit unit = Unit::none;

    [[nodiscard]] static SettingRange duration(const char* name, Duration value, int max_seconds) {
        return {name, to_seconds(value), 0, max_seconds, Unit::seconds};
    }
};

/// Names the first setting that is out of range, in the terms of the language that set it. WebAssembly is
/// called only from TypeScript, so it says "network: stallEveryMs must be from 0 to 3600000" where native
/// code says "network: stall_every must be from 0 to 3600 seconds".
[[nodiscard]] std::optional<Error> check_ranges(const char* group, std::span<const SettingRange> settings);

}  // namespace tickwire

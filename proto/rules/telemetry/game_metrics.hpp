#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tickwire {

/// One of the metrics that games declare through <tickwire/metrics.hpp>.
struct GameMetric {
    static constexpr std::size_t max_metrics = 256;
    static constexpr std::size_t max_labels = 8;
    static constexpr std::size_t max_bounds = 64;
    static constexpr std::size_t max_series = 256;
    static constexpr std::size_t max_label_bytes = 128;

    enum class Type { counter, gauge, histogram };

    struct Declaration {
        Type type;
        std::string name;
        std::string help;
        std::vector<std::string> labels;
        std::vector<double> bounds;

        friend bool operator==(const Declaration&, const Declaration&) = default;
    };

    struct Series {
        /// Of a histogram, the sum.
        double value = 0;
        /// How many observations fell into each bucket, and last, how many beyond all bounds.
        std::vector<std::uint64_t> counts;
    };

    Declaration declaration;
    /// By the labels' values, which need not be UTF-8.
    std::map<std::vector<std::string>, Series> series;
};

/// Copies the process's metrics, in order of name. Thread-safe.
[[nodiscard]] std::vector<GameMetric> collect_game_metrics();

}  // namespace tickwire

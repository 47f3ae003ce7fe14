#pragma once

#include <cstdint>
#include <string>
#include <vector>

// A game's own metrics, which the server adds to /metrics. They belong to the process and last as long as it
// does: these classes are handles, which any thread may use, and equal declarations give the same metric.
// Rules that a client runs to predict change no metric.
//
// A metric may declare up to 8 labels, and each use then gives their values, in the same order. A value is
// any text, and is cut to 128 bytes. After 256 combinations of values, new ones count under "other".
//
// These are a `misuse`: a name that Prometheus does not allow or that begins with "tickwire_", two different
// declarations of one name, more than 256 metrics, the wrong number of label values, and a number that is not
// finite.

namespace tickwire {
namespace detail {

class Metric;

}  // namespace detail

/// A total that only grows. By custom, its name ends in "_total".
class Counter {
public:
    Counter(std::string name, std::string help, std::vector<std::string> labels = {});

    /// A negative amount is a `misuse`.
    void add(double amount = 1, std::vector<std::string> label_values = {}) const;
    [[nodiscard]] double value(std::vector<std::string> label_values = {}) const;

private:
    detail::Metric* metric_;
};

/// A number that goes up and down. All rooms share it, so a room should `add` its part, and take it back.
class Gauge {
public:
    Gauge(std::string name, std::string help, std::vector<std::string> labels = {});

    void set(double value, std::vector<std::string> label_values = {}) const;
    void add(double amount, std::vector<std::string> label_values = {}) const;
    [[nodiscard]] double value(std::vector<std::string> label_values = {}) const;

private:
    detail::Metric* metric_;
};

/// Counts observations, such as the lengths of matches, by size.
class Histogram {
public:
    /// `bounds` are the buckets' upper ends, in ascending order: from 1 to 64 finite numbers.
    Histogram(std::string name, std::string help, std::vector<double> bounds,
              std::vector<std::string> labels = {});

    void observe(double value, std::vector<std::string> label_values = {}) const;
    [[nodiscard]] std::uint64_t count(std::vector<std::string> label_values = {}) const;
    [[nodiscard]] double sum(std::vector<std::string> label_values = {}) const;

private:
    detail::Metric* metric_;
};

}  // namespace tickwire

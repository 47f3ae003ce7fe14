#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

/// Describes commands and their flags as plain data. CLI11 is slow to compile, so only command_line.cpp
/// includes it, and parses the arguments from these descriptions.
namespace tickwire::cli {

/// A mistake on the command line. The program prints it with a pointer to --help, and exits with status 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    UsageError(const std::string& flag, const std::string& cause) : std::runtime_error(flag + ": " + cause) {}
};

/// Receives a flag's value. It may throw UsageError.
template <class Value>
using Setter = std::function<void(const Value&)>;

/// Includes both ends.
template <class Number>
struct Range {
    Number min;
    Number max;
};

struct OneOf {
    std::vector<std::string> choices;

    [[nodiscard]] static OneOf keys_of(const auto& map) {
        OneOf result;
        for (const auto& [key, value] : map) result.choices.push_back(key);
        return result;
    }
};

struct ExistingFolder {};

struct Flag {
    /// With its dashes. A name without dashes is a positional argument.
    std::string name;
    std::string help;
    /// Where the value goes. A variable's initial value is the default that --help shows, and a bool is a
    /// switch. A flag that is given twice keeps its last value, unless its setter takes a list.
    std::variant<bool*, int*, std::uint16_t*, std::size_t*, double*, std::string*, std::filesystem::path*,
                 std::optional<std::uint16_t>*, std::optional<double>*, Setter<std::size_t>, Setter<double>,
                 Setter<std::string>, Setter<std::vector<std::string>>>
        target;
    std::variant<std::monostate, Range<int>, Range<std::size_t>, OneOf, ExistingFolder> check;
    /// What --help calls the value, such as FILE. By default, its type.
    std::optional<std::string> value_name;
    /// The default that --help shows for a setter.
    std::string default_text;
    /// The heading in --help. By default, "Options".
    std::string group;
    /// The name of an earlier flag that cannot be given together with this flag.
    std::string excludes;
    bool is_required = false;
    bool splits_at_commas = false;
};

/// Flags take effect in this order, whatever their order on the command line.
using Flags = std::vector<Flag>;

struct Command {
    std::string name;
    std::string help;
    Flags flags;
    /// Called after the flags have taken effect. It owns the options that they write to.
    std::function<void()> run;
};

}  // namespace tickwire::cli

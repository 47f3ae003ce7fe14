#pragma once

#include "services/cli/command.hpp"

/// Kinds of flags that several commands use.
namespace tickwire::cli {

/// Returns the flag, made repeatable: its target calls `add` with each value.
[[nodiscard]] Flag repeatable(Flag flag, Setter<std::string> add);

/// Adds the flag and its "-file" variant, which both append to `secrets`. --help shows no value for them.
void add_secret(Flags& flags, const std::string& name, const std::string& help,
                std::vector<std::string>& secrets);

}  // namespace tickwire::cli

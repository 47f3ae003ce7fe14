#pragma once

#include "services/cli/secrets.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <functional>

namespace tickwire {

/// Hands `add` each value of a repeatable flag.
inline CLI::Option* add_repeatable(CLI::App& command, const std::string& flag, const std::string& description,
                                   const std::function<void(const std::string&)>& add) {
    const auto add_all = [add](const std::vector<std::string>& values) {
        std::ranges::for_each(values, add);
    };
    return command.add_option_function<std::vector<std::string>>(flag, add_all, description + "; repeatable")
        ->allow_extra_args(false)
        ->take_all();
}

/// The flag, and the same with "-file". Neither is bound to a variable, whose value --help would show.
inline void add_secret(CLI::App& command, const std::string& flag, const std::string& description,
                       std::vector<std::string>& secrets) {
    const auto add = [&secrets](const std::string& given_by, const std::string& secret) {
        if (secret.empty()) throw CLI::ValidationError(given_by, "the secret is empty");
        warn_if_short(secret);
        secrets.push_back(secret);
    };
    const auto add_from_file = [add, file_flag = flag + "-file"](const std::string& path) {
        try {
            add(file_flag, read_secret(path));
        } catch (const std::invalid_argument& error) {
            throw CLI::ValidationError(file_flag, error.what());
        }
    };
    CLI::Option* direct =
        command.add_option_function<std::string>(flag, std::bind_front(add, flag), description);
    command.add_option_function<std::string>(flag + "-file", add_from_file, "The same, from a file")
        ->type_name("FILE")
        ->excludes(direct);
}

}  // namespace tickwire

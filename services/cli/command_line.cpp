#include <tickwire/main.hpp>

#include "services/cli/protobuf_log.hpp"
#include "services/cli/secrets.hpp"
#include "services/cli/server/server_commands.hpp"
#include "services/cli/tools/tool_commands.hpp"
#include "services/runtime/game_telemetry.hpp"
#include "services/runtime/log.hpp"
#include "services/runtime/process.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>

namespace tickwire {
namespace {

constexpr int usage_status = 2;

/// TICKWIRE_TICK_RATE for tick-rate.
std::string variable_for(std::string flag) {
    std::ranges::transform(flag, flag.begin(), [](unsigned char letter) {
        return letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    });
    return "TICKWIRE_" + flag;
}

bool is_set(const std::string& variable) {
    const char* value = std::getenv(variable.c_str());
    return value != nullptr && *value != '\0';
}

/// When run in a server's environment, `health` prefers the admin port, which answers even if the server is
/// stuck.
std::string variable_for(const CLI::App& command, const std::string& flag) {
    const std::string admin = variable_for("admin-" + flag);
    const bool prefers_admin =
        command.get_name() == "health" && is_set(variable_for("admin-port")) && is_set(admin);
    return prefers_admin ? admin : variable_for(flag);
}

/// Only the chosen command reads the environment. Otherwise a variable meant for another command could fail
/// it.
void read_environment_when_chosen(CLI::App& command) {
    command.preparse_callback([&command](std::size_t /*remaining_arguments*/) {
        for (CLI::Option* option : command.get_options()) {
            if (option == command.get_help_ptr() || option->get_lnames().empty()) continue;
            option->envname(variable_for(command, option->get_lnames().front()));
        }
    });
}

CLI::Option* add_option(CLI::App& command, const cli::Flag& flag, bool* variable) {
    return command.add_flag(flag.name, *variable, flag.help);
}

template <class Value>
CLI::Option* add_option(CLI::App& command, const cli::Flag& flag, Value* variable) {
    return command.add_option(flag.name, *variable, flag.help);
}

template <class Value>
CLI::Option* add_option(CLI::App& command, const cli::Flag& flag, const cli::Setter<Value>& set) {
    CLI::Option* option = command.add_option_function<Value>(flag.name, set, flag.help);
    if (std::is_same_v<Value, std::vector<std::string>>) option->allow_extra_args(false)->take_all();
    return option;
}

struct AddCheck {
    CLI::Option& option;

    void operator()(std::monostate /*none*/) const {}
    void operator()(const cli::OneOf& set) const { option.check(CLI::IsMember(set.choices)); }
    void operator()(cli::ExistingFolder /*tag*/) const {
        option.check(CLI::ExistingDirectory.description(""));
    }

    template <class Number>
    void operator()(cli::Range<Number> range) const {
        option.check(CLI::Range(range.min, range.max));
    }
};

void add_flag(CLI::App& command, const cli::Flag& flag) {
    CLI::Option& option =
        *std::visit([&](const auto& target) { return add_option(command, flag, target); }, flag.target);
    std::visit(AddCheck{option}, flag.check);
    if (flag.value_name) option.type_name(*flag.value_name);
    if (!flag.default_text.empty()) option.default_str(flag.default_text);
    if (!flag.group.empty()) option.group(flag.group);
    if (!flag.excludes.empty()) option.excludes(command.get_option(flag.excludes));
    if (flag.splits_at_commas) option.delimiter(',');
    option.required(flag.is_required);
}

void add_commands(CLI::App& app, const std::vector<cli::Command>& commands) {
    for (const cli::Command& command : commands) {
        CLI::App& subcommand = *app.add_subcommand(command.name, command.help);
        for (const cli::Flag& flag : command.flags) add_flag(subcommand, flag);
        read_environment_when_chosen(subcommand);
        subcommand.callback(command.run);
    }
}

/// The error's message, naming the environment variable in place of the flag if the value came from there.
std::string explain(const CLI::App& app, const std::exception& error) {
    std::string message = error.what();
    std::string invocation = app.get_name();
    for (const CLI::App* command : app.get_subcommands()) {
        invocation += ' ' + command->get_name();
        for (const CLI::Option* option : command->get_options()) {
            const char* value = std::getenv(option->get_envname().c_str());
            if (value != nullptr && message.starts_with(option->get_name() + ':') &&
                option->results() == CLI::results_t{value}) {
                message.replace(0, option->get_name().size(), option->get_envname());
            }
        }
    }
    return message + " (see " + invocation + " --help)";
}

int run_command(int argc, const char* const* argv, const Program& program) {
    CLI::App app{"An authoritative state-sync server for multiplayer games.", program.name};
    app.option_defaults()->always_capture_default()->take_last();
    app.require_subcommand(0, 1);
    if (!program.version.empty()) app.set_version_flag("--version", program.name + ' ' + program.version);

    add_commands(app, cli::server_commands(program));
    add_commands(app, cli::tool_commands(program));

    const auto report_usage = [&](const std::exception& error) {
        const std::string message = without_secrets(explain(app, error), {argv, argv + argc});
        log::print(program.name + ": " + message, log::Level::error);
        return usage_status;
    };
    try {
        app.parse(argc, argv);
        // CLI11's own check for a missing command would hide the name of a mistyped command.
        if (app.get_subcommands().empty()) throw cli::UsageError("A command, such as serve, is required");
        return EXIT_SUCCESS;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return report_usage(error);
    } catch (const cli::UsageError& error) {
        return report_usage(error);
    }
}

}  // namespace

int run(int argc, const char* const* argv, Program program) {
    if (program.name.empty() && argc > 0) program.name = std::filesystem::path{*argv}.filename();
    if (const char* parent = std::getenv("TICKWIRE_PARENT_PID"); parent != nullptr && *parent != '\0')
        process::stop_with_parent(parent);
    capture_protobuf_log();
    capture_game_log();
    try {
        return run_command(argc, argv, program);
    } catch (const std::exception& error) {
        log::print(program.name + ": " + error.what(), log::Level::error);
        return EXIT_FAILURE;
    }
}

}  // namespace tickwire

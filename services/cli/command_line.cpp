#include <tickwire/main.hpp>

#include "services/cli/commands.hpp"
#include "services/cli/protobuf_log.hpp"
#include "services/cli/secrets.hpp"
#include "services/runtime/log.hpp"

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

/// In a server's own environment, `health` should find the port that answers even when the server is stuck.
std::string variable_for(const CLI::App& command, const std::string& flag) {
    const std::string admin = variable_for("admin-" + flag);
    const bool prefers_admin =
        command.get_name() == "health" && is_set(variable_for("admin-port")) && is_set(admin);
    return prefers_admin ? admin : variable_for(flag);
}

/// Only the chosen command reads the environment, or a variable meant for another could make it fail.
void read_environment_when_chosen(CLI::App& command) {
    command.preparse_callback([&command](std::size_t /*remaining_arguments*/) {
        for (CLI::Option* option : command.get_options()) {
            if (option == command.get_help_ptr() || option->get_lnames().empty()) continue;
            option->envname(variable_for(command, option->get_lnames().front()));
        }
    });
}

/// CLI11 blames the flag even when the value came from the environment.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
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

    add_server_commands(app, program);
    add_tool_commands(app, program);
    for (CLI::App* command : app.get_subcommands({})) read_environment_when_chosen(*command);

    try {
        app.parse(argc, argv);
        // Left to CLI11, this complaint would hide the name of a mistyped command.
        if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, such as serve,");
        return EXIT_SUCCESS;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        const std::string message = without_secrets(explain(app, error), {argv, argv + argc});
        log::print(program.name + ": " + message, log::Level::error);
        return usage_status;
    }
}

}  // namespace

int run(int argc, const char* const* argv, Program program) {
    if (program.name.empty() && argc > 0) program.name = std::filesystem::path{*argv}.filename();
    capture_protobuf_log();
    try {
        return run_command(argc, argv, program);
    } catch (const std::exception& error) {
        log::print(program.name + ": " + error.what(), log::Level::error);
        return EXIT_FAILURE;
    }
}

}  // namespace tickwire

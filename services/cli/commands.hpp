#pragma once

// CLI11 is slow to compile, so only these two and `run` use it. Each command itself is a plain function.

#include <tickwire/main.hpp>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace tickwire {

// The program must outlive the app.

/// `serve`, `gateway` and `simulation`.
void add_server_commands(CLI::App& app, const Program& program);
/// `health`, `watch`, `bots` and `token`.
void add_tool_commands(CLI::App& app, const Program& program);

}  // namespace tickwire

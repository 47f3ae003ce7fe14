#pragma once

#include <map>
#include <string_view>

namespace tickwire {

/// The contents of the console's page, by file name. Empty in a build that had no esbuild.
[[nodiscard]] std::map<std::string_view, std::string_view> console_page_files();

}  // namespace tickwire

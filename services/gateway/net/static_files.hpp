#pragma once

#include "services/gateway/net/http.hpp"

#include <optional>

namespace tickwire {

/// Serves the files in one folder. Hidden files, and links that lead out of the folder, are not found.
class StaticFiles {
public:
    explicit StaticFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// The path is already decoded. `/name` also finds name.html, and a trailing slash finds index.html.
    [[nodiscard]] HttpResponse respond(std::string_view path, std::string_view if_none_match) const;

private:
    [[nodiscard]] std::optional<std::filesystem::path> find(std::string_view path) const;

    std::filesystem::path folder_;
};

}  // namespace tickwire

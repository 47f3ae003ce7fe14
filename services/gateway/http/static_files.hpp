#pragma once

#include "services/gateway/http/message.hpp"

namespace tickwire {

/// By the file's extension.
[[nodiscard]] std::string content_type(const std::filesystem::path& file);

/// Serves the files in a folder. Hidden files, and links that lead out of the folder, are not found.
class StaticFiles {
public:
    struct Folders {
        /// The pages that came with the program, and the client.
        std::filesystem::path built_in;
        /// If set, this folder is served in place of the built-in pages, and without their
        /// Content-Security-Policy.
        std::filesystem::path own;
    };

    explicit StaticFiles(Folders folders) : folders_(std::move(folders)) {}

    /// The path is already decoded. `/name` also finds name.html, and a trailing slash finds index.html.
    [[nodiscard]] HttpResponse respond(std::string_view path, std::string_view if_none_match) const;
    /// Whether the user's own folder has a page or a folder at the path.
    [[nodiscard]] bool has_own(std::string_view path) const;

private:
    Folders folders_;
};

}  // namespace tickwire

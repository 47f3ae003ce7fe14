#pragma once

#include "services/gateway/http/message.hpp"

namespace tickwire {

/// Serves the files in a folder. Links that lead out of the folder are not found, nor are hidden files other
/// than /.well-known/.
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

    /// The path is the request's, decoded. `/name` also finds name.html, and a trailing slash finds
    /// index.html. A page whose address has a slash too many or too few is redirected to.
    [[nodiscard]] HttpResponse respond(std::string_view path, const HttpRequest& request) const;
    /// Whether the user's own folder has a page or a folder at the path.
    [[nodiscard]] bool has_own(std::string_view path) const;

private:
    [[nodiscard]] const std::filesystem::path& folder() const;
    [[nodiscard]] HttpResponse serve(const std::filesystem::path& file, const HttpRequest& request) const;
    [[nodiscard]] HttpResponse respond_to_missing(std::string_view path, const HttpRequest& request) const;

    Folders folders_;
};

}  // namespace tickwire

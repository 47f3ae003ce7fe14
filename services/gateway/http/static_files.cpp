#include "services/gateway/http/static_files.hpp"

#include <algorithm>
#include <optional>

namespace tickwire {
namespace {

namespace fs = std::filesystem;

/// The web client has a file for each of its entry points.
bool is_of_client(std::string_view path) {
    return path == "/tickwire.js" || path == "/tickwire-lobby.js" || path == "/tickwire-predict.js";
}

constexpr const char* content_security_policy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'";

/// Changes whenever the file is written.
std::string entity_tag(const fs::path& file) {
    std::error_code ignored;
    const auto written = fs::last_write_time(file, ignored).time_since_epoch().count();
    return '"' + std::to_string(fs::file_size(file, ignored)) + '-' +
           std::to_string(static_cast<std::uint64_t>(written)) + '"';
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// A segment that starts with a dot is hidden or is "..", and a NUL would cut the name short.
bool is_plain(std::string_view path) {
    return path.starts_with('/') && !contains(path, "/.") && !contains(path, "//") &&
           path.find('\0') == std::string_view::npos;
}

bool is_inside(const fs::path& file, const fs::path& folder) {
    return std::ranges::mismatch(folder, file).in1 == folder.end();
}

std::optional<fs::path> find_file(const fs::path& root, std::string_view path) {
    std::error_code error;
    const fs::path folder = fs::canonical(root, error);
    if (error || !is_plain(path)) return std::nullopt;

    const std::string name = std::string{path.substr(1)} + (path.ends_with('/') ? "index.html" : "");
    for (const std::string& candidate : {name, name + ".html"}) {
        fs::path file = fs::canonical(folder / candidate, error);
        if (!error && is_inside(file, folder) && fs::is_regular_file(file, error)) return file;
    }
    return std::nullopt;
}

}  // namespace

std::string content_type(const fs::path& file) {
    static const std::map<std::string, std::string> types{
        {".avif", "image/avif"},
        {".css", "text/css; charset=utf-8"},
        {".gif", "image/gif"},
        {".glb", "model/gltf-binary"},
        {".gltf", "model/gltf+json"},
        {".html", "text/html; charset=utf-8"},
        {".ico", "image/x-icon"},
        {".jpeg", "image/jpeg"},
        {".jpg", "image/jpeg"},
        {".js", "text/javascript; charset=utf-8"},
        {".json", "application/json"},
        {".map", "application/json"},
        {".mjs", "text/javascript; charset=utf-8"},
        {".mp3", "audio/mpeg"},
        {".mp4", "video/mp4"},
        {".ogg", "audio/ogg"},
        {".png", "image/png"},
        {".svg", "image/svg+xml"},
        {".ttf", "font/ttf"},
        {".txt", "text/plain; charset=utf-8"},
        {".wasm", "application/wasm"},
        {".wav", "audio/wav"},
        {".webm", "video/webm"},
        {".webp", "image/webp"},
        {".woff", "font/woff"},
        {".woff2", "font/woff2"},
    };
    const auto found = types.find(file.extension().string());
    return found == types.end() ? "application/octet-stream" : found->second;
}

bool StaticFiles::has_own(std::string_view path) const {
    std::error_code ignored;
    return !folders_.own.empty() &&
           (find_file(folders_.own, path) || fs::is_directory(folders_.own / path.substr(1), ignored));
}

HttpResponse StaticFiles::respond(std::string_view path, std::string_view if_none_match) const {
    const bool is_own = !folders_.own.empty();
    const fs::path& folder = is_own ? folders_.own : folders_.built_in;
    auto file = find_file(folder, path);
    if (!file && is_of_client(path)) file = find_file(folders_.built_in, path);
    if (!file) {
        std::error_code ignored;
        return http_error(HttpStatus::not_found,
                          fs::is_directory(folder, ignored)
                              ? "There is no such file."
                              : "This server's web folder is missing; its log says more.");
    }

    const std::string tag = entity_tag(*file);
    HttpResponse response{.headers = {{"Cache-Control", "no-cache"}, {"ETag", tag}}};
    if (!is_own) response.headers.emplace("Content-Security-Policy", content_security_policy);
    // Lets a page from a bundler's development server import the client.
    if (is_of_client(path)) response.headers.emplace("Access-Control-Allow-Origin", "*");
    // A search also matches within a list of tags, and a tag that a compressing proxy has marked as weak.
    if (contains(if_none_match, tag) || if_none_match == "*") {
        response.status = HttpStatus::not_modified;
    } else {
        response.headers.emplace("Content-Type", content_type(*file));
        response.file = *file;
    }
    return response;
}

}  // namespace tickwire

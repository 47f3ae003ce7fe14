#include "services/gateway/files/static_files.hpp"

#include "services/gateway/files/file_response.hpp"
#include "services/gateway/files/media_types.hpp"
#include "services/gateway/files/not_found.hpp"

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

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// A segment that starts with a dot is hidden or is "..", and a NUL would cut the name short.
bool is_plain(std::string_view path) {
    return path.starts_with('/') && !contains(path, "/.") && !contains(path, "//") &&
           path.find('\0') == std::string_view::npos;
}

/// RFC 8615 sets this hidden folder aside for what a site publishes about itself.
bool is_public(std::string_view path) {
    constexpr std::string_view well_known = "/.well-known";
    return is_plain(path.starts_with(well_known) ? path.substr(well_known.size()) : path);
}

bool is_inside(const fs::path& file, const fs::path& folder) {
    return std::ranges::mismatch(folder, file).in1 == folder.end();
}

std::optional<fs::path> find_file(const fs::path& root, std::string_view path) {
    std::error_code error;
    const fs::path folder = fs::canonical(root, error);
    if (error || !is_public(path)) return std::nullopt;

    const std::string name = std::string{path.substr(1)} + (path.ends_with('/') ? "index.html" : "");
    for (const std::string& candidate : {name, name + ".html"}) {
        fs::path file = fs::canonical(folder / candidate, error);
        if (!error && is_inside(file, folder) && fs::is_regular_file(file, error)) return file;
    }
    return std::nullopt;
}

/// Where the page is, if the address has a trailing slash too many or too few. The result is relative, so it
/// holds under a proxy's path prefix, and starts with a dot, so it names no other host.
std::optional<std::string> find_nearby_page(const fs::path& folder, std::string_view path,
                                            std::string_view raw_path) {
    const bool has_slash = raw_path.ends_with('/');
    if (has_slash) raw_path.remove_suffix(1);
    const std::string name{raw_path.substr(raw_path.rfind('/') + 1)};
    if (!has_slash)
        return find_file(folder, std::string{path} + '/') ? std::optional{"./" + name + '/'} : std::nullopt;
    path.remove_suffix(1);
    return find_file(folder, std::string{path} + ".html") ? std::optional{"../" + name} : std::nullopt;
}

HttpResponse redirect(const std::string& location, const HttpRequest& request) {
    const std::string query{request.target.substr(request.raw_path().size())};
    // A browser would otherwise remember it for good, even once another site is served on this port.
    return {.status = HttpStatus::moved_permanently,
            .headers = {{"Cache-Control", "no-cache"}, {"Location", location + query}}};
}

/// Whether a single-page app could have such an address, which a file's name or a hidden path rules out.
bool is_app_route(std::string_view path) {
    return is_plain(path) && !find_media_type(path);
}

}  // namespace

bool StaticFiles::has_own(std::string_view path) const {
    std::error_code ignored;
    return !folders_.own.empty() &&
           (find_file(folders_.own, path) || fs::is_directory(folders_.own / path.substr(1), ignored));
}

HttpResponse StaticFiles::respond(std::string_view path, const HttpRequest& request) const {
    auto file = find_file(folder(), path);
    if (!file && is_of_client(path)) file = find_file(folders_.built_in, path);
    if (file) {
        HttpResponse response = serve(*file, request);
        // Lets a page from a bundler's development server import the client.
        if (is_of_client(path)) response.headers.emplace("Access-Control-Allow-Origin", "*");
        return response;
    }
    if (const auto page = find_nearby_page(folder(), path, request.raw_path()))
        return redirect(*page, request);

    HttpResponse response = respond_to_missing(path, request);
    std::string& vary = response.headers["Vary"];
    vary += vary.empty() ? "Accept" : ", Accept";
    return response;
}

const fs::path& StaticFiles::folder() const {
    return folders_.own.empty() ? folders_.built_in : folders_.own;
}

HttpResponse StaticFiles::serve(const fs::path& file, const HttpRequest& request) const {
    HttpResponse response = file_response(file, request);
    if (folders_.own.empty()) response.headers.emplace("Content-Security-Policy", content_security_policy);
    return response;
}

HttpResponse StaticFiles::respond_to_missing(std::string_view path, const HttpRequest& request) const {
    std::error_code ignored;
    if (!fs::is_directory(folder(), ignored))
        return not_found(request, "This server has no pages: its web folder is missing.", std::nullopt);
    if (!request.wants_page()) return http_error(HttpStatus::not_found, "There is no such file.");

    // A site that has its own page for unknown addresses is not a single-page app.
    if (const auto own_page = find_file(folder(), "/404.html")) {
        HttpResponse response = serve(*own_page, {});
        response.status = HttpStatus::not_found;
        return response;
    }
    const auto front_page = find_file(folder(), "/");
    if (!front_page) return not_found(request, "This server has no front page.", std::nullopt);
    if (!folders_.own.empty() && is_app_route(path)) return serve(*front_page, request);
    return not_found(request, "There is nothing at this address.", WayBack{});
}

}  // namespace tickwire

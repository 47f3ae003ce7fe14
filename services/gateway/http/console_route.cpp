#include "services/gateway/http/console_route.hpp"

#include "services/gateway/files/media_types.hpp"

namespace tickwire {
namespace {

/// No other site may frame the page, and the page's own script cannot turn text into markup.
constexpr const char* console_policy =
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

}  // namespace

std::optional<HttpResponse> ConsoleRoute::respond(std::string_view path, const HttpRequest& request) const {
    if (!path.starts_with(page_path)) return std::nullopt;
    const std::string_view rest = path.substr(page_path.size());
    if ((!rest.empty() && !rest.starts_with('/')) || !is_reachable(request)) return std::nullopt;
    // The page's addresses are relative, so that it works under a proxy's path prefix.
    if (rest == "/")
        return HttpResponse{.status = HttpStatus::found, .headers = {{"Location", "../console"}}};
    if (files.empty())
        return http_error(HttpStatus::not_found,
                          "This program was built without esbuild, and has no console.");

    const auto file = files.find(rest.empty() ? "index.html" : rest.substr(1));
    if (file == files.end()) return not_found(request, "The console has no such file.", way_back);
    return HttpResponse{.headers = {{"Cache-Control", "no-store"},
                                    {"Content-Type", media_type(file->first).name},
                                    {"Content-Security-Policy", console_policy},
                                    {"Cross-Origin-Opener-Policy", "same-origin"},
                                    {"Referrer-Policy", "no-referrer"}},
                        .body = std::string{file->second}};
}

bool ConsoleRoute::is_same_origin(const HttpRequest& request) {
    const std::string host{request.host};
    return request.origin.empty() || request.origin == "http://" + host ||
           request.origin == "https://" + host;
}

}  // namespace tickwire

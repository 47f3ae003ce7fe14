#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace tickwire {

enum class HttpStatus : unsigned {
    ok = 200,
    created = 201,
    found = 302,
    not_modified = 304,
    bad_request = 400,
    unauthorized = 401,
    forbidden = 403,
    not_found = 404,
    method_not_allowed = 405,
    conflict = 409,
    content_too_large = 413,
    unprocessable = 422,
    upgrade_required = 426,
    service_unavailable = 503,
};

struct HttpRequest {
    std::string_view method = "GET";
    /// The path and query, as they were sent.
    std::string_view target;
    std::string_view if_none_match;
    std::string_view origin;
    std::string_view authorization;
    std::string_view host;
    /// It comes over loopback, and no proxy has marked it as forwarded.
    bool is_local = false;
};

/// The connection adds Content-Length, and leaves the body out of a response to HEAD.
struct HttpResponse {
    HttpStatus status = HttpStatus::ok;
    std::map<std::string, std::string> headers;
    std::string body;
    /// If set, the body is streamed from this file.
    std::filesystem::path file;
};

/// An error, explained in a line of plain text.
[[nodiscard]] inline HttpResponse http_error(HttpStatus status, const std::string& explanation) {
    return {.status = status,
            .headers = {{"Content-Type", "text/plain; charset=utf-8"}},
            .body = explanation + '\n'};
}

/// For data that changes from moment to moment.
[[nodiscard]] inline HttpResponse uncached_response(HttpStatus status, const char* content_type,
                                                    std::string body) {
    return {.status = status,
            .headers = {{"Cache-Control", "no-store"}, {"Content-Type", content_type}},
            .body = std::move(body)};
}

}  // namespace tickwire

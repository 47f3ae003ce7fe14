#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace tickwire {

enum class HttpStatus : unsigned {
    ok = 200,
    created = 201,
    partial_content = 206,
    moved_permanently = 301,
    found = 302,
    not_modified = 304,
    bad_request = 400,
    unauthorized = 401,
    forbidden = 403,
    not_found = 404,
    method_not_allowed = 405,
    conflict = 409,
    precondition_failed = 412,
    content_too_large = 413,
    range_not_satisfiable = 416,
    unprocessable = 422,
    upgrade_required = 426,
    service_unavailable = 503,
};

struct HttpRequest {
    std::string_view method = "GET";
    /// The path and query, as they were sent.
    std::string_view target;
    std::string_view accept;
    std::string_view accept_encoding;
    std::string_view if_match;
    std::string_view if_none_match;
    std::string_view if_range;
    std::string_view range;
    std::string_view origin;
    std::string_view authorization;
    std::string_view host;
    /// It comes over loopback, and no proxy has marked it as forwarded.
    bool is_local = false;

    /// Not decoded.
    [[nodiscard]] std::string_view raw_path() const { return target.substr(0, target.find('?')); }
    /// Browsers name HTML when they open an address, and not when a page loads a script, an image or data.
    [[nodiscard]] bool wants_page() const { return accept.find("text/html") != std::string_view::npos; }
};

struct ByteRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;

    bool operator==(const ByteRange&) const = default;
};

/// Lets the connection send a file compressed.
struct GzipOffer {
    /// The entity tag of the compressed form.
    std::string tag;
    std::uint64_t file_bytes = 0;
};

/// The connection adds Content-Length, and leaves the body out of a response to HEAD.
struct HttpResponse {
    HttpStatus status = HttpStatus::ok;
    std::map<std::string, std::string> headers;
    std::string body;
    /// If set, the body is streamed from this file.
    std::filesystem::path file;
    /// The part of the file to send, if not all.
    std::optional<ByteRange> range;
    std::optional<GzipOffer> gzip;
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

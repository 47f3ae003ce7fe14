#include "services/gateway/files/file_response.hpp"

#include "services/gateway/files/media_types.hpp"
#include "services/gateway/files/request_headers.hpp"

namespace tickwire {
namespace {

/// Changes whenever the file is written.
std::string version_of(const std::filesystem::path& file, std::uint64_t size) {
    std::error_code ignored;
    const auto written = std::filesystem::last_write_time(file, ignored).time_since_epoch().count();
    return std::to_string(size) + '-' + std::to_string(static_cast<std::uint64_t>(written));
}

/// A search also matches within a list of tags, and a tag that a compressing proxy has marked as weak.
bool matches_weakly(std::string_view tags, const std::string& tag) {
    return tags == "*" || tags.find(tag) != std::string_view::npos;
}

bool matches_strongly(std::string_view tags, const std::string& tag) {
    return matches_weakly(tags, tag) && tags.find("W/" + tag) == std::string_view::npos;
}

/// We send no Last-Modified, so a date in If-Range never matches.
std::optional<ByteRange> range_for(const HttpRequest& request, const std::string& tag, std::uint64_t size) {
    if (request.method != "GET" || (!request.if_range.empty() && request.if_range != tag))
        return std::nullopt;
    return select_range(request.range, size);
}

HttpResponse with_range(HttpResponse response, ByteRange range, std::uint64_t size) {
    const std::string total = std::to_string(size);
    if (range.count == 0) {
        response = http_error(HttpStatus::range_not_satisfiable, "The file has " + total + " bytes.");
        response.headers.emplace("Content-Range", "bytes */" + total);
        return response;
    }
    const std::string last = std::to_string(range.first + range.count - 1);
    response.status = HttpStatus::partial_content;
    response.headers.emplace("Content-Range",
                             "bytes " + std::to_string(range.first) + '-' + last + '/' + total);
    response.range = range;
    return response;
}

}  // namespace

HttpResponse file_response(const std::filesystem::path& file, const HttpRequest& request) {
    std::error_code ignored;
    const std::uint64_t size = std::filesystem::file_size(file, ignored);
    const MediaType type = media_type(file);
    const std::string version = version_of(file, size);
    const std::string tag = '"' + version + '"';
    // A range is always of the plain file, so that every part of a download is of the same bytes.
    const std::optional<ByteRange> range = range_for(request, tag, size);
    const bool may_gzip = type.is_compressible && !range && prefers_gzip(request.accept_encoding);
    const std::string best_tag = may_gzip ? '"' + version + "-gzip\"" : tag;

    if (!request.if_match.empty() && !matches_strongly(request.if_match, tag) &&
        !matches_strongly(request.if_match, best_tag))
        return http_error(HttpStatus::precondition_failed, "The file has changed.");

    HttpResponse response{.headers = {{"Cache-Control", "no-cache"}, {"ETag", tag}}};
    if (type.is_compressible) response.headers.emplace("Vary", "Accept-Encoding");
    // A client that takes gzip may have been sent either form.
    for (const std::string& held : {best_tag, tag}) {
        if (!matches_weakly(request.if_none_match, held)) continue;
        response.status = HttpStatus::not_modified;
        response.headers["ETag"] = held;
        return response;
    }

    response.headers.emplace("Accept-Ranges", "bytes");
    response.headers.emplace("Content-Type", type.name);
    response.file = file;
    if (may_gzip) response.gzip = {best_tag, size};
    return range ? with_range(std::move(response), *range, size) : response;
}

}  // namespace tickwire

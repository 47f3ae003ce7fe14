#include "services/gateway/files/not_found.hpp"

#include <algorithm>

namespace tickwire {
namespace {

/// The page loads nothing, since a server may have no files at all.
constexpr const char* not_found_head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Page not found</title>
<style>
  :root { color-scheme: dark; }
  body { display: grid; place-content: center; min-height: 100vh; margin: 0; padding: 0 24px; text-align: center;
    background: radial-gradient(ellipse at 50% 40%, #111a30, #060912 85%); color: #e4eaf6;
    font: 16px / 1.5 system-ui, sans-serif; }
  b { color: #5eead4; font-size: 72px; line-height: 1; }
  h1 { margin: 12px 0 0; font-size: 24px; }
  p { max-width: 28em; margin: 8px 0 28px; color: #8f9dbb; }
  a { justify-self: center; padding: 10px 22px; border-radius: 10px; background: #5eead4; color: #060912;
    font-weight: 600; text-decoration: none; }
  a:hover { background: #99f6e4; }
  a:focus-visible { outline: 2px solid #e4eaf6; outline-offset: 3px; }
</style>
<b>404</b>
<h1>Page not found</h1>
)";

/// Relative, so that it also holds under a proxy's path prefix.
std::string link_to_root(const HttpRequest& request) {
    std::string link = "./";
    for (auto depth = std::ranges::count(request.raw_path(), '/'); depth > 1; --depth) link += "../";
    return link;
}

}  // namespace

HttpResponse not_found(const HttpRequest& request, const char* explanation, std::optional<WayBack> way_back) {
    if (!request.wants_page()) return http_error(HttpStatus::not_found, explanation);

    std::string page = std::string{not_found_head} + "<p>" + explanation + "</p>\n";
    if (way_back)
        page += "<a href=\"" + link_to_root(request) + way_back->path + "\">" + way_back->label + "</a>\n";
    HttpResponse response =
        uncached_response(HttpStatus::not_found, "text/html; charset=utf-8", std::move(page));
    response.headers.emplace("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'");
    return response;
}

}  // namespace tickwire

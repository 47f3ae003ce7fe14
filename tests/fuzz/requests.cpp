// What we read of an HTTP request ourselves, once Beast has parsed it: a file's path, the headers that
// choose its bytes, and X-Forwarded-For.

#include "services/gateway/files/request_headers.hpp"
#include "services/gateway/files/static_files.hpp"
#include "services/gateway/limits/client_address.hpp"
#include "tests/fuzz/target.hpp"

#include <fstream>

namespace tickwire::fuzz {
namespace {

namespace fs = std::filesystem;

/// A web folder with two pages, among files that must stay private. Like the seeds, it goes beside the
/// program.
fs::path make_site() {
    const fs::path outside = fs::canonical("/proc/self/exe").parent_path() / "site";
    fs::path folder = outside / "web";
    for (const char* name : {"empty", "level", ".well-known"}) fs::create_directories(folder / name);
    for (const fs::path& file : {folder / "index.html", folder / "level/index.html", folder / ".hidden",
                                 folder / ".well-known/.key", outside / "private.html"})
        std::ofstream{file} << file;
    if (!fs::is_symlink(folder / "link")) fs::create_directory_symlink(outside, folder / "link");
    return folder;
}

void ask_for_path(const fs::path& site, std::string_view target) {
    const HttpRequest request{.target = target, .accept = "text/html"};
    HttpResponse response = StaticFiles{{.own = site}}.respond(request.raw_path(), request);
    require(response.file.empty() || response.file == site / "index.html" ||
                response.file == site / "level/index.html",
            "only the pages are served");
    const std::string& location = response.headers["Location"];
    require(location.empty() || location.starts_with("./") || location.starts_with("../"),
            "a redirect stays on this host");
}

void ask_with_header(const fs::path& site, std::string_view value) {
    for (const std::uint64_t size : {std::uint64_t{0}, std::uint64_t{100}, UINT64_MAX}) {
        const ByteRange range = select_range(value, size).value_or(ByteRange{});
        require(range.first <= size && range.count <= size - range.first, "a range lies within the file");
    }
    for (const auto header : {&HttpRequest::accept_encoding, &HttpRequest::if_match,
                              &HttpRequest::if_none_match, &HttpRequest::if_range, &HttpRequest::range}) {
        HttpRequest request{.target = "/", .accept_encoding = "gzip"};
        request.*header = value;
        const HttpResponse response = StaticFiles{{.own = site}}.respond("/", request);
        require(!response.range || !response.gzip, "a range is never compressed");
    }
}

void run_request(std::string_view input) {
    static const fs::path site = make_site();
    ask_for_path(site, input);
    ask_with_header(site, input);

    TrustedProxies proxies;
    proxies.add("10.0.0.0/8, 127.0.0.1");
    const IpAddress stranger = boost::asio::ip::make_address("198.51.100.9");
    require(proxies.client_behind(stranger, input).ip == stranger, "a stranger's header is not believed");
    const IpAddress proxy = boost::asio::ip::make_address("10.0.0.1");
    require(proxies.client_behind(proxy, std::string{input} + ", 198.51.100.9").ip == stranger,
            "what a client has forged does not count");
    require(!proxies.client_behind(proxy, input).is_local, "nobody behind a proxy is local");
}

Inputs request_seeds() {
    return {"/",
            "/index",
            "/.hidden",
            "/../private",
            "/link/private",
            "/empty/../index.html",
            "/tickwire.js",
            "/level?room=a",
            "/index/",
            "/.well-known/.key",
            "bytes=1-20",
            "bytes=-5, 18446744073709551615-",
            "br, gzip;q=0.5, identity; q=\"0\", *;q=0",
            "127.0.0.1",
            "192.0.2.1:80, [2001:db8::7]:443, ::ffff:10.0.0.2"};
}

}  // namespace

const Target requests{"requests", request_seeds, run_request, false};

}  // namespace tickwire::fuzz

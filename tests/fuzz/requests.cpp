// What we read of an HTTP request ourselves, once Beast has parsed it: a file's path, and X-Forwarded-For.

#include "services/gateway/http/static_files.hpp"
#include "services/gateway/limits/client_address.hpp"
#include "tests/fuzz/target.hpp"

#include <fstream>

namespace tickwire::fuzz {
namespace {

namespace fs = std::filesystem;

/// A web folder with one page, among files that must stay private. Like the seeds, it goes beside the
/// program.
fs::path make_site() {
    const fs::path outside = fs::canonical("/proc/self/exe").parent_path() / "site";
    fs::path folder = outside / "web";
    fs::create_directories(folder / "empty");
    for (const fs::path& file : {folder / "index.html", folder / ".hidden", outside / "private.html"})
        std::ofstream{file} << file;
    if (!fs::is_symlink(folder / "link")) fs::create_directory_symlink(outside, folder / "link");
    return folder;
}

void run_request(std::string_view input) {
    static const fs::path site = make_site();
    const HttpResponse response = StaticFiles{{.built_in = site}}.respond(input, "");
    require(response.file.empty() || response.file == site / "index.html", "only the page is served");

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
            "127.0.0.1",
            "192.0.2.1:80, [2001:db8::7]:443, ::ffff:10.0.0.2"};
}

}  // namespace

const Target requests{"requests", request_seeds, run_request, false};

}  // namespace tickwire::fuzz

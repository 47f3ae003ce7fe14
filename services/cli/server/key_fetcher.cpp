#include "services/cli/server/key_fetcher.hpp"

#include "clients/native/http_get.hpp"
#include "services/runtime/blocked_signals.hpp"
#include "services/runtime/clock.hpp"
#include "services/runtime/log.hpp"
#include "services/runtime/parse_file.hpp"

#include <utility>

namespace tickwire {
namespace {

constexpr const char* no_usable_key = "the key set has no key for RS256 or ES256";

ServerUrl key_server_at(const std::string& url) {
    constexpr const char* advice =
        "--jwks: the URL should look like https://id.example/.well-known/jwks.json";
    if (!url.starts_with("https://") && !url.starts_with("http://")) throw std::invalid_argument(advice);
    try {
        return ServerUrl::from_base(url);
    } catch (const std::invalid_argument&) {
        // Its own text is about game servers.
        throw std::invalid_argument(advice);
    }
}

std::function<jwt::KeySet()> key_downloader(const std::string& url) {
    const ServerUrl server = key_server_at(url);
    if (!server.secure && server.host != "localhost" && server.host != "127.0.0.1" && server.host != "::1")
        log::warning("--jwks is not https, so whoever can alter its traffic can sign in as any player");
    // A ServerUrl drops the slash at the end of its path.
    const bool has_slash = server.prefix.empty() || url.substr(0, url.find_first_of("?#")).ends_with('/');
    return [server, target = server.target_of(has_slash ? "/" : "")] {
        const std::optional<HttpAnswer> answer = http_get(server, target, "", jwt::KeyCache::fetch_timeout);
        if (!answer) throw std::runtime_error(server.authority + " did not answer in time");
        if (answer->status != HttpAnswer::ok)
            throw std::runtime_error(server.authority + " answered HTTP " + std::to_string(answer->status));
        return jwt::KeySet::parse(answer->body);
    };
}

}  // namespace

KeyFetcher::KeyFetcher(jwt::Issuer issuer, const std::string& file_or_url) : issuer_(std::move(issuer)) {
    if (file_or_url.find("://") != std::string::npos) {
        read_ = key_downloader(file_or_url);
    } else {
        read_ = [file_or_url] {
            return parse_file(file_or_url, jwt::KeySet::max_mebibytes, jwt::KeySet::parse);
        };
        cache_.handle_fetch(monotonic_now(), read_());
        if (cache_.keys()->size() == 0) throw std::runtime_error(file_or_url + ": " + no_usable_key);
    }
    const BlockedSignals blocked;
    thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
}

jwt::Issuer KeyFetcher::issuer() const {
    const std::scoped_lock lock{mutex_};
    return {issuer_.name, issuer_.audiences, cache_.keys()};
}

KeyStatus KeyFetcher::find_key(std::string_view token, TimePoint since) {
    if (!jwt::lacks_key(token, issuer())) return KeyStatus::settled;
    const std::scoped_lock lock{mutex_};
    wanted_.notify_one();
    return cache_.handle_unknown_key(since, monotonic_now());
}

void KeyFetcher::run(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    while (!stop.stop_requested()) {
        const TimePoint now = monotonic_now();
        if (const TimePoint due = cache_.next_fetch(); due > now) {
            wanted_.wait_for(lock, stop, due - now, [&] { return cache_.next_fetch() < due; });
            continue;
        }
        lock.unlock();
        std::optional<jwt::KeySet> keys = fetch();
        lock.lock();
        cache_.handle_fetch(now, std::move(keys));
    }
}

std::optional<jwt::KeySet> KeyFetcher::fetch() {
    std::optional<jwt::KeySet> keys;
    std::string outcome;
    try {
        keys = read_();
        outcome = keys->size() == 0 ? no_usable_key : "the issuer's keys: " + std::to_string(keys->size());
    } catch (const std::exception& error) {
        outcome = std::string{"cannot fetch the issuer's keys: "} + error.what();
    }
    if (std::exchange(outcome_, outcome) != outcome)
        (keys && keys->size() > 0 ? log::info : log::warning)(outcome);
    return keys;
}

}  // namespace tickwire

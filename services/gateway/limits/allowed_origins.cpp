#include "services/gateway/limits/allowed_origins.hpp"

#include "services/runtime/clock.hpp"
#include "services/runtime/log.hpp"
#include "services/runtime/log_budget.hpp"
#include "services/runtime/text.hpp"

#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

namespace tickwire {
namespace {

namespace urls = boost::urls;

constexpr std::size_t max_logged_bytes = 200;

bool is_origin(const urls::url_view& url) {
    return !url.encoded_host().empty() && url.host().find('*') == std::string::npos && !url.has_userinfo() &&
           (url.path().empty() || url.path() == "/") && !url.has_query() && !url.has_fragment();
}

bool has_default_port(const urls::url& url) {
    return (url.scheme() == "http" && url.port() == "80") || (url.scheme() == "https" && url.port() == "443");
}

}  // namespace

bool AllowedOrigins::add(std::string_view origin) {
    // A list may have spaces after its commas.
    while (origin.starts_with(' ')) origin.remove_prefix(1);
    const auto parsed = urls::parse_uri(origin);
    if (!parsed || !is_origin(*parsed)) return false;
    urls::url url{*parsed};
    url.normalize_scheme().normalize_authority();
    if (has_default_port(url)) url.remove_port();
    origins_.emplace(std::string_view{url.encoded_origin()});
    return true;
}

bool AllowedOrigins::admits(std::string_view origin) const {
    if (origins_.empty() || origin.empty() || origins_.contains(origin)) return true;
    static LogBudget budget;
    if (budget.spend(monotonic_now())) {
        log::warning("refused a page from " + valid_utf8_prefix(origin, max_logged_bytes) +
                     ", which --allow-origin does not name");
    }
    return false;
}

std::optional<std::string> AllowedOrigins::cors_header_for(std::string_view origin) const {
    if (origins_.empty()) return "*";
    if (origin.empty() || !admits(origin)) return std::nullopt;
    return std::string{origin};
}

}  // namespace tickwire

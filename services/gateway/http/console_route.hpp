#pragma once

#include "services/gateway/files/not_found.hpp"
#include "services/gateway/http/message.hpp"

#include <functional>
#include <optional>

namespace tickwire {

/// Serves the console's page, which holds no data, and screens the handshakes of the page's WebSocket, on
/// which the page has to show a credential.
struct ConsoleRoute {
    static constexpr std::string_view page_path = "/console";
    static constexpr std::string_view socket_path = "/console/ws";
    static constexpr WayBack way_back{"console", "Go to the console"};

    /// Empty if the path is not the console's, or the request may not reach the console.
    [[nodiscard]] std::optional<HttpResponse> respond(std::string_view path,
                                                      const HttpRequest& request) const;
    [[nodiscard]] bool is_reachable(const HttpRequest& request) const { return reaches && reaches(request); }
    /// Whether the request is from a page of the console's own site, or from no browser.
    [[nodiscard]] static bool is_same_origin(const HttpRequest& request);

    /// Which requests may reach the console. If it is empty, this port has none.
    std::function<bool(const HttpRequest&)> reaches;
    /// The contents by name, which must outlive this.
    std::map<std::string_view, std::string_view> files;
};

}  // namespace tickwire

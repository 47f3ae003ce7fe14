#pragma once

#include "services/gateway/http/message.hpp"

namespace tickwire {

struct WayBack {
    /// From the server's root, with no leading slash.
    const char* path = "";
    const char* label = "Go to the front page";
};

/// A 404: a page for a browser, and a line of text for any other client. The texts are put into HTML as they
/// are, so they must never come from a request.
[[nodiscard]] HttpResponse not_found(const HttpRequest& request, const char* explanation,
                                     std::optional<WayBack> way_back);

}  // namespace tickwire

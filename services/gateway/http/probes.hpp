#pragma once

#include "services/gateway/http/message.hpp"
#include "services/runtime/monitor.hpp"

#include <functional>
#include <optional>

namespace tickwire {

/// Answers /healthz, /readyz and /metrics.
struct Probes {
    const Monitor& monitor;
    bool has_metrics = true;
    /// If set, it is called before each answer to bring the monitor up to date.
    std::function<void()> refresh;

    /// Empty for any other path.
    [[nodiscard]] std::optional<HttpResponse> respond(std::string_view path) const;
};

}  // namespace tickwire

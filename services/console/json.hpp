#pragma once

#include "services/runtime/text.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include <cmath>
#include <optional>

namespace tickwire {

/// Any bytes, as a string that JSON can carry.
[[nodiscard]] inline boost::json::value json_text(std::string_view bytes) {
    return boost::json::string{printable(bytes)};
}

/// Null for a figure that is unknown, or that JSON cannot carry.
[[nodiscard]] inline boost::json::value json_figure(std::optional<double> figure) {
    return figure && std::isfinite(*figure) ? boost::json::value(*figure) : boost::json::value();
}

}  // namespace tickwire

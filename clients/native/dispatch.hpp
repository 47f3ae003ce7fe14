#pragma once

#include "clients/core/events/news.hpp"

#include <tickwire/listeners.hpp>

namespace tickwire {

[[nodiscard]] Listening listening_of(const Listeners& listeners);

/// Makes every call even if a listener throws, and then rethrows the first exception.
void tell(const Listeners& listeners, const News& news);

}  // namespace tickwire

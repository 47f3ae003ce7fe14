#pragma once

#include <tickwire/time.hpp>

#include <nats/nats.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

/// Helpers for calling libnats, a C library.
namespace tickwire::nats {

template <auto destroy>
struct Destroyer {
    void operator()(auto* object) const { destroy(object); }
};

template <typename Object, auto destroy>
using Owned = std::unique_ptr<Object, Destroyer<destroy>>;

using OwnedMessage = Owned<natsMsg, natsMsg_Destroy>;

[[nodiscard]] inline std::string_view payload_of(const OwnedMessage& message) {
    return {natsMsg_GetData(message.get()), static_cast<std::size_t>(natsMsg_GetDataLength(message.get()))};
}

/// Why the call that this thread has just made failed.
[[nodiscard]] inline std::string explain(natsStatus status) {
    natsStatus last = NATS_OK;
    const char* const detail = nats_GetLastError(&last);
    if (last != status || detail == nullptr) return natsStatus_GetText(status);
    // The text starts with a place in the library's source, such as "(conn.c:12): ".
    const std::string_view text = detail;
    const std::size_t place_end = text.find("): ");
    const std::string_view words = place_end == std::string_view::npos ? text : text.substr(place_end + 3);
    return std::string{words.empty() ? natsStatus_GetText(status) : words};
}

/// Never 0, which libnats takes as the default or as no limit.
[[nodiscard]] inline std::int64_t timeout_ms(Duration timeout) {
    return std::max<std::int64_t>(1, std::chrono::ceil<std::chrono::milliseconds>(timeout).count());
}

/// The library sends subjects unchecked, so white space would be read as protocol.
[[nodiscard]] inline bool is_plain_subject(std::string_view subject) {
    return !subject.empty() &&
           std::ranges::all_of(subject, [](char c) { return c > ' ' && c <= '~' && c != '*' && c != '>'; });
}

}  // namespace tickwire::nats

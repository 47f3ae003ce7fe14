#pragma once

#include "services/gateway/http/message.hpp"

namespace tickwire {

/// The bytes that a Range header selects from a file of this size, as in RFC 9110, section 14. Their count is
/// 0 if the range is unsatisfiable. Empty if the whole file is to be sent, as for a header that is malformed
/// or lists several ranges.
[[nodiscard]] std::optional<ByteRange> select_range(std::string_view header, std::uint64_t size);

/// Whether an Accept-Encoding header allows gzip, and weights it no lower than no coding at all.
[[nodiscard]] bool prefers_gzip(std::string_view header);

}  // namespace tickwire

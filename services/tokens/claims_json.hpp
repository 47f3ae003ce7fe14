#pragma once

#include <boost/json/value.hpp>

#include <string_view>

namespace tickwire::jwt {

/// Parses JSON, including two things that RFC 8259 allows and Boost.JSON would refuse or round. Half a
/// surrogate pair becomes U+FFFD, and a number too large for 64 bits becomes a string of its digits. Null if
/// the text is not JSON, or is over 32 levels deep.
[[nodiscard]] boost::json::value parse_claims_json(std::string_view text);

}  // namespace tickwire::jwt

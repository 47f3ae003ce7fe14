#pragma once

#include "services/gateway/http/message.hpp"

namespace tickwire {

/// Answers a GET or HEAD of a file that exists, by the request's conditions, range and accepted codings.
[[nodiscard]] HttpResponse file_response(const std::filesystem::path& file, const HttpRequest& request);

}  // namespace tickwire

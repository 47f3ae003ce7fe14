#pragma once

namespace tickwire {

/// libprotobuf writes straight to standard error, as when a client's string is not UTF-8. This sends its
/// messages to our log, rate-limited. Call it before any thread starts.
void capture_protobuf_log();

}  // namespace tickwire

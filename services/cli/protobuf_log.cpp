#include "services/cli/protobuf_log.hpp"

#include "services/runtime/clock.hpp"
#include "services/runtime/log.hpp"
#include "services/runtime/log_budget.hpp"

#include <google/protobuf/stubs/logging.h>

namespace tickwire {
namespace {

void write(google::protobuf::LogLevel level, const char* /*file*/, int /*line*/, const std::string& message) {
    static LogBudget budget;
    if (level == google::protobuf::LOGLEVEL_FATAL) {
        log::error("protobuf: " + message);
    } else if (budget.spend(monotonic_now())) {
        log::debug("protobuf: " + message);
    }
}

}  // namespace

void capture_protobuf_log() {
    google::protobuf::SetLogHandler(write);
}

}  // namespace tickwire

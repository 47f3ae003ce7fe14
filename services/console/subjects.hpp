#pragma once

#include <cstdint>
#include <string>

/// Where each message of console.proto is published.
namespace tickwire::subjects {

/// Survey.
inline constexpr const char* survey = "tickwire.survey";

/// InspectionRequest.
inline constexpr const char* inspect = "tickwire.inspect";

/// SurveyAnswer.
[[nodiscard]] inline std::string survey_answers(std::uint64_t console) {
    return "tickwire.survey." + std::to_string(console);
}

/// The fragments of an Inspection.
[[nodiscard]] inline std::string inspections(std::uint64_t watch) {
    return "tickwire.inspect." + std::to_string(watch);
}

}  // namespace tickwire::subjects

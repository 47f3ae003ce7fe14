#include "services/cli/tools/format.hpp"

#include <array>
#include <charconv>

namespace tickwire {

std::string fixed(double value, int decimals) {
    std::array<char, 400> text{};  // Holds any double.
    return {text.data(),
            std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed, decimals).ptr};
}

std::string describe(const Closure& closure) {
    std::string text = closure.reason.empty() ? "the server closed the connection" : closure.reason;
    if (closure.code != CloseCode::lost) {
        text += " (close code " + std::to_string(static_cast<int>(closure.code)) + ")";
    }
    return text;
}

}  // namespace tickwire

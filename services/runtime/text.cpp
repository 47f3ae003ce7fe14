#include "services/runtime/text.hpp"

#include <boost/locale/utf.hpp>

#include <utility>

namespace tickwire {
namespace {

namespace utf = boost::locale::utf;

/// Removes one character from the front of the text, and returns its bytes and its code point. If no valid
/// character starts there, removes one byte, with the code point `utf::illegal`.
std::pair<std::string_view, utf::code_point> take_character(std::string_view& text) {
    auto end = text.begin();
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
    const bool is_valid = utf::is_valid_codepoint(code);
    const std::string_view bytes{text.begin(), is_valid ? end : text.begin() + 1};
    text.remove_prefix(bytes.size());
    return {bytes, is_valid ? code : utf::illegal};
}

bool is_printable(utf::code_point code) {
    return (code >= 0x20 && code < 0x7f) || (code >= 0xa0 && code != utf::illegal);
}

}  // namespace

std::string valid_utf8_prefix(std::string_view text, std::size_t max_bytes) {
    std::string prefix;
    while (!text.empty()) {
        const auto [bytes, code] = take_character(text);
        if (prefix.size() + bytes.size() > max_bytes) break;
        prefix += code == utf::illegal ? "?" : bytes;
    }
    return prefix;
}

std::string printable(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string result;
    while (!text.empty()) {
        const auto [bytes, code] = take_character(text);
        if (is_printable(code)) {
            result += bytes;
        } else {
            for (const unsigned char byte : bytes)
                result += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
        }
    }
    return result;
}

}  // namespace tickwire

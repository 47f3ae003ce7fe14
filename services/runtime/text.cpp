#include "services/runtime/text.hpp"

#include <boost/locale/utf.hpp>

namespace tickwire {
namespace {

namespace utf = boost::locale::utf;

struct Character {
    std::string_view bytes;
    utf::code_point code = utf::illegal;

    [[nodiscard]] bool is_valid() const { return code != utf::illegal; }
    [[nodiscard]] bool is_control() const { return code < 0x20 || (code >= 0x7f && code < 0xa0); }
};

/// Removes one character from the front of the text, or one byte if no valid character starts there.
Character take_character(std::string_view& text) {
    auto end = text.begin();
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
    const Character character =
        utf::is_valid_codepoint(code) ? Character{{text.begin(), end}, code} : Character{text.substr(0, 1)};
    text.remove_prefix(character.bytes.size());
    return character;
}

}  // namespace

std::string valid_utf8_prefix(std::string_view text, std::size_t max_bytes) {
    std::string prefix;
    while (!text.empty()) {
        const Character character = take_character(text);
        if (prefix.size() + character.bytes.size() > max_bytes) break;
        prefix += character.is_valid() ? character.bytes : "?";
    }
    return prefix;
}

std::string printable(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string result;
    while (!text.empty()) {
        const Character character = take_character(text);
        if (character.is_valid() && !character.is_control()) {
            result += character.bytes;
            continue;
        }
        for (const unsigned char byte : character.bytes) {
            result += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
        }
    }
    return result;
}

}  // namespace tickwire

#include "examples/arena/names.hpp"

#include <boost/locale/utf.hpp>

#include <iterator>

namespace arena {
namespace {

namespace utf = boost::locale::utf;
using Utf8 = utf::utf_traits<char>;

bool is_control(utf::code_point c) {
    const bool breaks_or_reverses_lines = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || breaks_or_reverses_lines;
}

}  // namespace

std::string clean_name(std::string_view text) {
    std::string cleaned;
    for (std::size_t kept = 0; !text.empty() && kept < max_name_length;) {
        const char* next = text.data();
        const utf::code_point c = Utf8::decode(next, text.data() + text.size());
        const bool is_valid = utf::is_valid_codepoint(c);
        text.remove_prefix(is_valid ? next - text.data() : 1);
        if (!is_valid || is_control(c) || (c == ' ' && cleaned.empty())) continue;
        Utf8::encode(c, std::back_inserter(cleaned));
        ++kept;
    }
    cleaned.erase(cleaned.find_last_not_of(' ') + 1);
    return cleaned;
}

}  // namespace arena

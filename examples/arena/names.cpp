#include "examples/arena/names.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <iconv.h>

namespace arena {
namespace {

/// Skips bytes that are not UTF-8. Boost's conversion would skip the valid character after them too.
std::wstring code_points_of(std::string text) {
    std::wstring points(text.size(), L'\0');
    char* in = text.data();
    char* out = reinterpret_cast<char*>(points.data());
    std::size_t in_left = text.size();
    std::size_t out_left = points.size() * sizeof(wchar_t);
    iconv_t converter = iconv_open("WCHAR_T//IGNORE", "UTF-8");
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    points.resize(points.size() - out_left / sizeof(wchar_t));
    return points;
}

bool is_unprintable(wchar_t c) {
    const bool breaks_or_reverses_lines = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || breaks_or_reverses_lines || c > 0x10FFFF;
}

}  // namespace

std::string clean_name(std::string_view text) {
    std::wstring points = code_points_of(std::string{text});
    std::erase_if(points, is_unprintable);
    points = points.erase(0, points.find_first_not_of(L' ')).substr(0, max_name_length);
    points.erase(points.find_last_not_of(L' ') + 1);
    return boost::locale::conv::utf_to_utf<char>(points);
}

}  // namespace arena

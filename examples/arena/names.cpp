#include "examples/arena/names.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <iconv.h>

#include <algorithm>
#include <array>
#include <utility>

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

/// Unicode's White_Space and Default_Ignorable_Code_Point, and the symbols that fonts draw as nothing.
constexpr auto blank_ranges = std::to_array<std::pair<wchar_t, wchar_t>>({
    {0x20, 0x20},       {0xA0, 0xA0},       {0xAD, 0xAD},       {0x34F, 0x34F},   {0x61C, 0x61C},
    {0x115F, 0x1160},   {0x1680, 0x1680},   {0x17B4, 0x17B5},   {0x180B, 0x180F}, {0x2000, 0x200F},
    {0x202F, 0x202F},   {0x205F, 0x206F},   {0x2800, 0x2800},   {0x3000, 0x3000}, {0x3164, 0x3164},
    {0xFE00, 0xFE0F},   {0xFEFF, 0xFEFF},   {0xFFA0, 0xFFA0},   {0xFFF0, 0xFFFC}, {0x1BCA0, 0x1BCA3},
    {0x1D159, 0x1D159}, {0x1D173, 0x1D17A}, {0xE0000, 0xE0FFF},
});

/// Such a character may stay after a visible one, since emoji and some scripts need joiners and selectors.
bool is_blank(wchar_t c) {
    return std::ranges::any_of(blank_ranges,
                               [c](auto range) { return c >= range.first && c <= range.second; });
}

std::wstring visible_part_of(const std::string& text) {
    std::wstring points = code_points_of(text);
    std::erase_if(points, is_blank);
    return points;
}

std::string shortened(std::wstring points, std::size_t length) {
    points.resize(std::min(points.size(), length));
    points.erase(points.find_last_not_of(L' ') + 1);
    return boost::locale::conv::utf_to_utf<char>(points);
}

}  // namespace

std::string clean_name(std::string_view text) {
    std::wstring points = code_points_of(std::string{text});
    std::erase_if(points, is_unprintable);
    points.erase(points.begin(), std::ranges::find_if_not(points, is_blank));
    return shortened(std::move(points), max_name_length);
}

std::string distinct_name(const std::string& wanted, std::span<const std::string> taken) {
    std::string candidate = wanted;
    for (int number = 2; std::ranges::count(taken, visible_part_of(candidate), visible_part_of) > 0;
         ++number) {
        const std::string suffix = " " + std::to_string(number);
        candidate = shortened(code_points_of(wanted), max_name_length - suffix.size()) + suffix;
    }
    return candidate;
}

}  // namespace arena

#include "services/playback/text.hpp"

#include "proto/csv/csv.hpp"

#include <boost/endian/arithmetic.hpp>
#include <boost/locale/encoding_utf.hpp>

#include <algorithm>

namespace tickwire::playback {
namespace {

using namespace std::string_view_literals;
using boost::locale::conv::utf_to_utf;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// `Unit` is a 16-bit integer in the text's byte order.
template <class Unit>
std::string from_utf16(std::string_view bytes) {
    if (bytes.size() % 2 != 0) throw std::runtime_error("the UTF-16 text is cut off in mid-character");
    const auto* units = reinterpret_cast<const Unit*>(bytes.data());
    try {
        return utf_to_utf<char>(units, units + bytes.size() / 2, boost::locale::conv::stop);
    } catch (const boost::locale::conv::conversion_error&) {
        throw std::runtime_error("the UTF-16 text is damaged; save the file as CSV in UTF-8");
    }
}

std::string to_utf8(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return from_utf16<boost::endian::little_uint16_t>(bytes);
    if (bytes.starts_with("\xFE\xFF")) return from_utf16<boost::endian::big_uint16_t>(bytes);
    return std::string{bytes};
}

}  // namespace

std::string decode_text(std::string_view bytes) {
    std::string text = to_utf8(bytes);
    if (text.find('\0') != std::string::npos) {
        throw std::runtime_error("this is not a text file; save it as CSV in UTF-8");
    }
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    csv::normalize_line_ends(text);
    return text;
}

bool is_utf8(std::string_view text) {
    // The conversion skips what is not valid.
    return utf_to_utf<char>(text.data(), text.data() + text.size()) == text;
}

std::string_view trim(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        // Files that were joined end to end have byte order marks in the middle.
        for (const std::string_view space : {" "sv, "\t"sv, "\xC2\xA0"sv, byte_order_mark}) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown = utf_to_utf<char>(std::string{text.substr(0, longest)});
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace tickwire::playback

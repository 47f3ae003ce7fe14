#include "services/playback/text.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <bit>

namespace tickwire::playback {
namespace {

using namespace std::string_view_literals;
using boost::locale::conv::utf_to_utf;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string from_utf16(std::string_view bytes, std::endian order) {
    if (bytes.size() % 2 != 0) throw std::runtime_error("the UTF-16 text is cut off in mid-character");
    const std::size_t high = order == std::endian::big ? 0 : 1;
    std::u16string units;
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
        units += static_cast<char16_t>(static_cast<unsigned char>(bytes[i + high]) << 8U |
                                       static_cast<unsigned char>(bytes[i + 1 - high]));
    }
    try {
        return utf_to_utf<char>(units, boost::locale::conv::stop);
    } catch (const boost::locale::conv::conversion_error&) {
        throw std::runtime_error("the UTF-16 text is damaged; save the file as CSV in UTF-8");
    }
}

std::string to_utf8(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes, std::endian::little);
    if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes, std::endian::big);
    return std::string{bytes};
}

}  // namespace

std::string decode_text(std::string_view bytes) {
    std::string text = to_utf8(bytes);
    if (text.find('\0') != std::string::npos) {
        throw std::runtime_error("this is not a text file; save it as CSV in UTF-8");
    }
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());

    const auto is_crlf = [](char first, char second) { return first == '\r' && second == '\n'; };
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (!is_crlf(text[i], text[i + 1])) text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(kept);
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

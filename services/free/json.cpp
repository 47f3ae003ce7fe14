#include "services/free/json.hpp"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <stdexcept>

namespace tickwire::free_game::json {
namespace {

using boost::json::error_code;
using boost::json::string_view;

bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// Brief, and with its control characters escaped.
std::string in_quotes(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 64);
    while (length < text.size() && continues_character(text[length])) ++length;
    return boost::json::serialize(string_view{text.substr(0, length)}) + (length < text.size() ? "..." : "");
}

std::string spelled(double number) {
    std::ostringstream text;
    text << number;
    return text.str();
}

std::string described(const boost::json::value& value) {
    if (value.is_object()) return "an object";
    if (value.is_array()) return "an array";
    if (value.is_double()) return spelled(value.get_double());
    return value.is_string() ? in_quotes(value.get_string()) : boost::json::serialize(value);
}

[[noreturn]] void fail_at(std::string_view text, std::size_t offset, const std::string& cause) {
    const std::string_view before = text.substr(0, offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto column = std::ranges::count_if(line, std::not_fn(continues_character)) + 1;
    throw std::runtime_error("line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
                             std::to_string(column) + ": " + cause);
}

/// Boost says only "syntax error", so this names the usual slips.
std::string cause_of(error_code error, std::string_view text, std::size_t offset) {
    constexpr std::string_view spaces = " \t\r\n";
    if (text.find_first_not_of(spaces) == std::string_view::npos) return "the file is empty";
    if (error == boost::json::error::incomplete) return "the file ends too soon: is a } or a \" missing?";
    if (error == boost::json::error::extra_data) return "there is more after the closing }";
    if (error != boost::json::error::syntax || offset >= text.size()) return error.message();

    const char found = text[offset];
    const std::size_t previous = text.substr(0, offset).find_last_not_of(spaces);
    if ((found == '}' || found == ']') && previous != std::string_view::npos && text[previous] == ',')
        return "JSON allows no comma before " + std::string{found};
    if (found == '/' || found == '#') return "JSON has no comments";
    if (text.substr(offset).starts_with("Infinity") || text.substr(offset).starts_with("NaN"))
        return "JSON has only finite numbers: for no limit, leave the key out";
    if (found == '"') return "a comma or a colon is missing";
    if (static_cast<unsigned char>(found) >= 0x80)
        return "this is not JSON: are the quotes plain, and is it UTF-8?";
    return "this is not JSON: keys and strings need double quotes, and values commas between them";
}

/// A handler for Boost's parser that stops it at a key which its object already has.
struct RepeatFinder {
    static constexpr std::size_t max_object_size = SIZE_MAX;
    static constexpr std::size_t max_array_size = SIZE_MAX;
    static constexpr std::size_t max_key_size = SIZE_MAX;
    static constexpr std::size_t max_string_size = SIZE_MAX;

    bool on_object_begin(error_code&) {
        open_objects.emplace_back();
        return true;
    }
    bool on_object_end(std::size_t, error_code&) {
        open_objects.pop_back();
        return true;
    }
    bool on_key_part(string_view part, std::size_t, error_code&) {
        key.append(part.data(), part.size());
        return true;
    }
    bool on_key(string_view last_part, std::size_t, error_code& error) {
        key.append(last_part.data(), last_part.size());
        if (open_objects.back().insert(key).second) {
            key.clear();
            return true;
        }
        error = make_error_code(boost::system::errc::invalid_argument);
        return false;
    }

    static bool on_document_begin(error_code&) { return true; }
    static bool on_document_end(error_code&) { return true; }
    static bool on_array_begin(error_code&) { return true; }
    static bool on_array_end(std::size_t, error_code&) { return true; }
    static bool on_string_part(string_view, std::size_t, error_code&) { return true; }
    static bool on_string(string_view, std::size_t, error_code&) { return true; }
    static bool on_number_part(string_view, error_code&) { return true; }
    static bool on_int64(std::int64_t, string_view, error_code&) { return true; }
    static bool on_uint64(std::uint64_t, string_view, error_code&) { return true; }
    static bool on_double(double, string_view, error_code&) { return true; }
    static bool on_bool(bool, error_code&) { return true; }
    static bool on_null(error_code&) { return true; }
    static bool on_comment_part(string_view, error_code&) { return true; }
    static bool on_comment(string_view, error_code&) { return true; }

    std::vector<std::set<std::string>> open_objects;
    std::string key;
};

}  // namespace

boost::json::value parse(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos)
        fail_at(text, zero, "there is a zero byte, as in UTF-16: save the file as UTF-8");

    error_code error;
    boost::json::parser parser;
    std::size_t offset = parser.write(text.data(), text.size(), error);
    if (error) fail_at(text, offset, cause_of(error, text, offset));

    boost::json::basic_parser<RepeatFinder> finder{boost::json::parse_options{}};
    offset = finder.write_some(false, text.data(), text.size(), error);
    if (error) fail_at(text, offset, "the key " + in_quotes(finder.handler().key) + " is used twice");
    return parser.release();
}

void Node::fail(const std::string& cause) const {
    throw std::runtime_error((path_.empty() ? "the top level" : path_) + ": " + cause);
}

void Node::expect(bool holds, const std::string& expected) const {
    if (!holds) fail("must be " + expected + ", not " + described(*value_));
}

std::vector<Node> Node::members() const {
    expect(is_object(), "an object");
    std::vector<Node> members;
    for (const auto& member : value_->get_object()) {
        Node& node = members.emplace_back(member.value());
        node.key_ = member.key();
        const std::string step = in_quotes(node.key_);
        const bool is_plain = !node.key_.empty() && step == '"' + node.key_ + '"';
        node.path_ = path_ + (path_.empty() ? "" : ".") + (is_plain ? node.key_ : step);
    }
    return members;
}

std::optional<Node> Node::find(std::string_view key) const {
    for (Node& member : members()) {
        if (member.key_ == key) return std::move(member);
    }
    return std::nullopt;
}

Node Node::at(std::string_view key) const {
    std::optional<Node> member = find(key);
    if (!member) fail(in_quotes(key) + " is missing");
    return *std::move(member);
}

void Node::allow_only(std::initializer_list<std::string_view> keys) const {
    for (const Node& member : members()) {
        if (std::ranges::count(keys, member.key_) != 0) continue;
        std::string known;
        for (const std::string_view key : keys) known.append(known.empty() ? "" : ", ").append(key);
        member.fail("the key is unknown; those allowed here are " + known);
    }
}

std::string_view Node::text() const {
    expect(value_->is_string(), "a string");
    return value_->get_string();
}

bool Node::boolean() const {
    expect(value_->is_bool(), "true or false");
    return value_->get_bool();
}

double Node::number(double min, double max) const {
    expect(value_->is_number(), "a number");
    const auto number = value_->to_number<double>();
    expect(number >= min && number <= max, "from " + spelled(min) + " to " + spelled(max));
    return number;
}

double Node::whole_number(double min, double max) const {
    const double whole = number(min, max);
    expect(whole == std::floor(whole), "a whole number");
    return whole;
}

}  // namespace tickwire::free_game::json

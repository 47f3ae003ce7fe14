#include "services/free/json.hpp"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_stack.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace tickwire::free_game::json {
namespace {

using boost::json::error_code;
using boost::json::string_view;

bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The start of a text as a JSON string, so with its control characters escaped.
std::string in_quotes(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 64);
    while (length < text.size() && continues_character(text[length])) ++length;
    return boost::json::serialize(string_view{text.substr(0, length)}) + (length < text.size() ? "..." : "");
}

std::string to_text(double number) {
    std::ostringstream text;
    text << number;
    return text.str();
}

std::string described(const boost::json::value& value) {
    if (value.is_object()) return "an object";
    if (value.is_array()) return "an array";
    if (value.is_double()) return to_text(value.get_double());
    return value.is_string() ? in_quotes(value.get_string()) : boost::json::serialize(value);
}

[[noreturn]] void fail_at(std::string_view text, std::size_t offset, const std::string& cause) {
    const std::string_view before = text.substr(0, offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto column = std::ranges::count_if(line, std::not_fn(continues_character)) + 1;
    throw std::runtime_error("line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
                             std::to_string(column) + ": " + cause);
}

/// A handler for Boost's parser that builds the document, and stops at a key that its object already has.
/// Boost's own handler would silently keep the last value.
struct DocumentBuilder {
    static constexpr std::size_t max_object_size = boost::json::object::max_size();
    static constexpr std::size_t max_array_size = boost::json::array::max_size();
    static constexpr std::size_t max_key_size = boost::json::string::max_size();
    static constexpr std::size_t max_string_size = boost::json::string::max_size();

    bool on_object_begin(error_code&) {
        keys_of_open_objects.emplace_back();
        return true;
    }
    bool on_object_end(std::size_t size, error_code&) {
        keys_of_open_objects.pop_back();
        values.push_object(size);
        return true;
    }
    bool on_key(string_view last_part, std::size_t, error_code& error) {
        const std::string key = finish_text(last_part);
        if (!keys_of_open_objects.back().insert(key).second) {
            repeated_key = key;
            error = boost::json::error::syntax;
            return false;
        }
        values.push_key(key);
        return true;
    }
    bool on_array_end(std::size_t size, error_code&) {
        values.push_array(size);
        return true;
    }

    bool on_key_part(string_view part, std::size_t, error_code&) { return add_text(part); }
    bool on_string_part(string_view part, std::size_t, error_code&) { return add_text(part); }
    bool on_string(string_view last_part, std::size_t, error_code&) {
        values.push_string(finish_text(last_part));
        return true;
    }
    bool on_int64(std::int64_t number, string_view, error_code&) { return values.push_int64(number), true; }
    bool on_uint64(std::uint64_t number, string_view, error_code&) {
        return values.push_uint64(number), true;
    }
    bool on_double(double number, string_view, error_code&) { return values.push_double(number), true; }
    bool on_bool(bool value, error_code&) { return values.push_bool(value), true; }
    bool on_null(error_code&) { return values.push_null(), true; }
    bool on_document_begin(error_code&) { return values.reset(), true; }

    static bool on_document_end(error_code&) { return true; }
    static bool on_array_begin(error_code&) { return true; }
    static bool on_number_part(string_view, error_code&) { return true; }
    static bool on_comment_part(string_view, error_code&) { return true; }
    static bool on_comment(string_view, error_code&) { return true; }

    bool add_text(string_view part) {
        text.append(part.data(), part.size());
        return true;
    }
    std::string finish_text(string_view last_part) {
        add_text(last_part);
        return std::exchange(text, {});
    }

    boost::json::value_stack values;
    std::vector<std::set<std::string>> keys_of_open_objects;
    /// The key or string so far. The parser delivers it in parts if it has escapes.
    std::string text;
    std::optional<std::string> repeated_key;
};

}  // namespace

boost::json::value parse(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos)
        fail_at(text, zero, "there is a zero byte, as in UTF-16: save the file as UTF-8");

    boost::json::basic_parser<DocumentBuilder> parser{boost::json::parse_options{}};
    error_code error;
    const std::size_t offset = parser.write_some(false, text.data(), text.size(), error);
    if (const auto& key = parser.handler().repeated_key)
        fail_at(text, offset, "the key " + in_quotes(*key) + " is used twice");
    if (!error && offset < text.size()) error = boost::json::error::extra_data;
    if (error) fail_at(text, offset, error.message());
    return parser.handler().values.release();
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

std::vector<Node> Node::items() const {
    expect(is_array(), "an array");
    std::vector<Node> items;
    for (const boost::json::value& item : value_->get_array()) {
        const std::string path = path_ + "[" + std::to_string(items.size()) + "]";
        items.emplace_back(item).path_ = path;
    }
    return items;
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
    expect(number >= min && number <= max, "from " + to_text(min) + " to " + to_text(max));
    return number;
}

double Node::whole_number(double min, double max) const {
    const double whole = number(min, max);
    expect(whole == std::floor(whole), "a whole number");
    return whole;
}

}  // namespace tickwire::free_game::json

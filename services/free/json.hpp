#pragma once

#include <boost/json/value.hpp>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// JSON for a file that people write. Each mistake is a std::runtime_error of one line: the place, then the
/// cause.
namespace tickwire::free_game::json {

/// Unlike Boost's own `parse`, this refuses a repeated key, and its errors give the line and column.
[[nodiscard]] boost::json::value parse(std::string_view text);

/// A value with its path in the document, for errors. The document must outlive the node.
class Node {
public:
    explicit Node(const boost::json::value& root) : value_(&root) {}

    [[noreturn]] void fail(const std::string& cause) const;

    /// The value's key in its parent object.
    [[nodiscard]] const std::string& key() const { return key_; }
    [[nodiscard]] bool is_object() const { return value_->is_object(); }
    [[nodiscard]] bool is_array() const { return value_->is_array(); }

    // These four need an object.
    [[nodiscard]] std::vector<Node> members() const;
    [[nodiscard]] std::optional<Node> find(std::string_view key) const;
    [[nodiscard]] Node at(std::string_view key) const;
    void allow_only(std::initializer_list<std::string_view> keys) const;

    /// Needs an array.
    [[nodiscard]] std::vector<Node> items() const;

    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number(double min, double max) const;
    [[nodiscard]] double whole_number(double min, double max) const;

    /// Fails with "must be EXPECTED, not VALUE" if `holds` is false.
    void expect(bool holds, const std::string& expected) const;

private:
    const boost::json::value* value_;
    std::string path_;
    std::string key_;
};

}  // namespace tickwire::free_game::json

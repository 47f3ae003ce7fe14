#pragma once

#include <tickwire/schema.hpp>

#include <set>
#include <string>
#include <string_view>

/// What the printers of definitions share. Their schema has passed `check`, so each name has only letters,
/// digits, _ and -, and needs no escaping in a string or a comment.
namespace tickwire {

/// Indented lines of code.
class SourceText {
public:
    explicit SourceText(std::size_t indent_width) : indent_width_(indent_width) {}

    void line(std::string_view text);
    /// Adds the line, and indents those that follow.
    void open(std::string_view text);
    /// Ends the indentation of the last `open`, and adds the line.
    void close(std::string_view text);
    /// Adds an empty line, unless a block has just been opened.
    void gap();

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::size_t indent_width_;
    std::size_t depth_ = 0;
    bool is_block_empty_ = true;
    std::string text_;
};

/// Hands out the identifiers of one scope.
class Identifiers {
public:
    explicit Identifiers(std::set<std::string> reserved = {}) : taken_(std::move(reserved)) {}

    /// The name in PascalCase, which no keyword has. It gets _ in front unless it starts with a letter, and
    /// _2, _3... behind if it is taken.
    [[nodiscard]] std::string add(std::string_view name);
    /// Whether `add` would need no number.
    [[nodiscard]] bool is_free(std::string_view name) const;

private:
    std::set<std::string> taken_;
};

[[nodiscard]] std::string in_quotes(std::string_view name);

/// The comment that starts a file.
[[nodiscard]] std::string banner_for(std::string_view game);

/// Sentences for a comment, on what the property's type does not tell. Usually empty.
[[nodiscard]] std::string remarks_on(const Property& property);

}  // namespace tickwire

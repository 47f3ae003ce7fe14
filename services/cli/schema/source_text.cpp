#include "services/cli/schema/source_text.hpp"

#include <array>
#include <cctype>
#include <charconv>
#include <utility>

namespace tickwire {
namespace {

std::string pascal_case(std::string_view name) {
    std::string result;
    bool starts_word = true;
    for (const unsigned char letter : name) {
        const bool is_separator = std::isalnum(letter) == 0;
        if (!is_separator) result += static_cast<char>(starts_word ? std::toupper(letter) : letter);
        starts_word = is_separator;
    }
    const bool starts_with_letter = !result.empty() && result.front() > '9';
    return starts_with_letter ? result : '_' + result;
}

std::string shortest_text_of(double number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), number).ptr};
}

}  // namespace

void SourceText::line(std::string_view text) {
    text_.append(depth_ * indent_width_, ' ').append(text) += '\n';
    is_block_empty_ = false;
}

void SourceText::open(std::string_view text) {
    line(text);
    ++depth_;
    is_block_empty_ = true;
}

void SourceText::close(std::string_view text) {
    --depth_;
    line(text);
}

void SourceText::gap() {
    if (!is_block_empty_) text_ += '\n';
}

std::string Identifiers::add(std::string_view name) {
    const std::string wanted = pascal_case(name);
    std::string identifier = wanted;
    for (int number = 2; !taken_.insert(identifier).second; ++number)
        identifier = wanted + '_' + std::to_string(number);
    return identifier;
}

bool Identifiers::is_free(std::string_view name) const {
    return !taken_.contains(pascal_case(name));
}

std::string in_quotes(std::string_view name) {
    return '"' + std::string{name} + '"';
}

std::string banner_for(std::string_view game) {
    return "// The game " + in_quotes(game) +
           ", as `tickwire schema` printed it. Print it again instead of editing it.";
}

std::string remarks_on(const Property& property) {
    std::string remarks;
    const auto add = [&remarks](const std::string& sentence) {
        remarks += (remarks.empty() ? "" : " ") + sentence + '.';
    };
    if (property.type == Type::angle) add("In radians");
    if (property.min != -unbounded) add("At least " + shortest_text_of(property.min));
    if (property.max != unbounded) add("At most " + shortest_text_of(property.max));
    if (property.max_length != 0) {
        const char* unit = property.list || property.has_items() ? " items" : " bytes";
        add("Up to " + std::to_string(property.max_length) + unit);
    }
    if (property.audience() == Audience::owner) add("Sent only to the entity's owner");
    if (property.audience() == Audience::group) add("Sent only to the entity's group");
    if (property.audience() == Audience::can_see) add("Sent only to the players who can see the entity");
    return remarks;
}

}  // namespace tickwire

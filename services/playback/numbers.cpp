#include "services/playback/numbers.hpp"

#include "proto/csv/csv.hpp"
#include "services/playback/text.hpp"

#include <cmath>

namespace tickwire::playback {
namespace {

/// Large enough for milliseconds since 1970, and small enough that a position stays exact to a centimetre.
constexpr double largest = 1e13;
constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view typographic_minus = "\xE2\x88\x92";
constexpr const char* advice = "; write numbers with one kind of decimal mark and no thousands separators";

double value_of(std::string_view text) {
    if (!text.starts_with(typographic_minus)) return csv::to_number(std::string{text});
    return csv::to_number('-' + std::string{text.substr(typographic_minus.size())});
}

/// True of 1,234 and 12.345, but not of 0,234, 1.23 or 1234.567.
bool could_separate_thousands(std::string_view number, std::size_t mark) {
    const std::size_t first = number.find_first_of(decimal_digits);
    return first < mark && mark - first <= 3 && number[first] != '0' && number.size() - mark == 4 &&
           number.find_first_not_of(decimal_digits, mark + 1) == std::string_view::npos;
}

}  // namespace

double NumberReader::read(std::string_view text, std::string_view column, std::size_t line) {
    const auto mistake = [&](const std::string& cause) {
        return LineError{line, std::string{column} + " is " + excerpt(text) + ", which " + cause};
    };
    const std::size_t mark = text.find_first_of(".,");
    if (mark != text.find_last_of(".,")) throw mistake(std::string{"has more than one mark"} + advice);

    const double value = value_of(text);
    if (std::isnan(value)) throw mistake("is not a plain number");
    if (std::abs(value) > largest) throw mistake("is out of range (-1e13 to 1e13)");

    if (mark != std::string_view::npos) note_mark(text, mark, line);
    return value;
}

void NumberReader::note_mark(std::string_view number, std::size_t at, std::size_t line) {
    if (!first_mark_) first_mark_ = Mark{number[at], line, std::string{number}};
    if (number[at] != first_mark_->character) {
        throw LineError{line, excerpt(number) + " has another mark than " + excerpt(first_mark_->number) +
                                  " on line " + std::to_string(first_mark_->line) + advice};
    }
    if (!could_separate_thousands(number, at)) mark_is_surely_decimal_ = true;
}

void NumberReader::check_unambiguous(char separator) const {
    // Spreadsheets separate cells with semicolons exactly where the comma is the decimal mark.
    const char customary = separator == ';' ? ',' : '.';
    if (!first_mark_ || mark_is_surely_decimal_ || first_mark_->character == customary) return;
    throw LineError{first_mark_->line, "the mark in " + excerpt(first_mark_->number) +
                                           " may separate decimals or thousands; write '" + customary +
                                           "' for decimals and nothing for thousands"};
}

}  // namespace tickwire::playback

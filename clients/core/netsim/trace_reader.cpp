// Written without streams, exceptions or strtod, each of which would outweigh it in WebAssembly.

#include "clients/core/netsim/delay_trace.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace tickwire {
namespace {

constexpr std::size_t max_bytes = std::size_t{16} * 1024 * 1024;
constexpr std::size_t max_quoted_bytes = 40;
constexpr double max_delay_ms = 60'000;
/// Leaves room for times since 1970.
constexpr double max_send_ms = 1e14;

using Cells = std::vector<std::string>;

/// Without quotes, spaces, or the zero bytes of UTF-16, and in lower case.
Cells split(std::string_view line, char separator) {
    Cells cells(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '"') {
            quoted = !quoted;
        } else if (c == separator && !quoted) {
            cells.emplace_back();
        } else if (static_cast<unsigned char>(c) > ' ') {
            cells.back() += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
        }
    }
    return cells;
}

/// Compares letters alone, so a byte order mark does no harm and "Send (ms)" is `send_ms` too.
std::optional<std::size_t> column_of(std::string_view letters, const Cells& header) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < header.size(); ++i) {
        std::string name;
        for (const char c : header[i]) {
            if (c >= 'a' && c <= 'z') name += c;
        }
        if (name != letters) continue;
        if (found) return std::nullopt;
        found = i;
    }
    return found;
}

bool take(std::string_view& text, char c) {
    const bool found = text.starts_with(c);
    if (found) text.remove_prefix(1);
    return found;
}

double take_sign(std::string_view& text) {
    return take(text, '+') || !take(text, '-') ? 1 : -1;
}

/// Appends them to `number`, and returns how many there were.
int take_digits(std::string_view& text, double& number) {
    int count = 0;
    for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1), ++count) {
        number = number * 10 + (text[0] - '0');
    }
    return count;
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
    const double sign = take_sign(text);
    double number = 0;
    const int whole_digits = take_digits(text, number);
    const int decimals = take(text, decimal_mark) ? take_digits(text, number) : 0;
    double exponent = 0;
    if (take(text, 'e')) {
        const double exponent_sign = take_sign(text);
        if (take_digits(text, exponent) == 0) return std::nullopt;
        exponent = exponent_sign * std::min(exponent, 400.0);
    }
    if (whole_digits + decimals == 0 || !text.empty()) return std::nullopt;

    const int power = static_cast<int>(exponent) - decimals;
    double scale = 1;
    for (int i = 0; i < std::abs(power); ++i) scale *= 10;
    return sign * (power < 0 ? number / scale : number * scale);
}

class Reader {
public:
    /// Returns what is wrong with it.
    std::optional<std::string> read_line(std::string_view line) {
        if (separator_ == 0) {
            find_header(line);
            return std::nullopt;
        }
        const Cells cells = split(line, separator_);
        if (std::ranges::all_of(cells, &std::string::empty)) return std::nullopt;
        if (cells.size() <= std::max(send_column_, delay_column_)) return "it has too few cells";
        for (std::size_t i = columns_; i < cells.size(); ++i) {
            if (!cells[i].empty()) return "it has more cells than the header; write decimals with a point";
        }
        return add_packet(cells[send_column_], cells[delay_column_]);
    }

    std::variant<DelayTrace, Error> finish() {
        if (separator_ == 0) return Error{"trace: no line names the columns send_ms and delay_ms, once each"};
        const auto arrived = [](const DelayTrace::Packet& packet) { return packet.delay.has_value(); };
        if (std::ranges::none_of(packets_, arrived)) return Error{"trace: no row has a delay_ms"};
        return DelayTrace{std::move(packets_)};
    }

private:
    void find_header(std::string_view line) {
        for (const char separator : {',', ';', '\t', '|'}) {
            const Cells cells = split(line, separator);
            const auto send = column_of("sendms", cells);
            const auto delay = column_of("delayms", cells);
            if (!send || !delay) continue;
            separator_ = separator;
            columns_ = cells.size();
            send_column_ = *send;
            delay_column_ = *delay;
        }
    }

    std::optional<std::string> add_packet(const std::string& send, const std::string& delay) {
        const auto sent = read_time(send, max_send_ms);
        if (!sent) return unfit("send_ms", send, "1e14");
        if (packets_.empty()) start_ = *sent;
        if (!packets_.empty() && *sent - start_ < packets_.back().sent) {
            return "send_ms goes backwards; sort the rows, and leave out thousands separators";
        }
        const auto taken = read_time(delay, max_delay_ms);
        if (!taken && !delay.empty())
            return unfit("delay_ms", delay, "60000") + "; leave it empty for a loss";
        packets_.push_back({*sent - start_, taken});
        return std::nullopt;
    }

    /// The file's first decimal mark is its only one, so that the other is not mistaken where it groups
    /// digits.
    std::optional<Duration> read_time(const std::string& cell, double max_ms) {
        for (const char c : cell) {
            if (decimal_mark_ == 0 && (c == '.' || c == ',')) decimal_mark_ = c;
        }
        const double ms = parse_number(cell, decimal_mark_).value_or(-1);
        if (ms >= 0 && ms <= max_ms) return Duration{std::llround(ms * 1000)};
        return std::nullopt;
    }

    [[nodiscard]] std::string unfit(const char* column, const std::string& cell, const char* max) const {
        std::string text = column;
        text.append(" '")
            .append(cell, 0, max_quoted_bytes)
            .append("' is not a number from 0 to ")
            .append(max);
        return text.append(decimal_mark_ == ',' ? " like 1234,5" : " like 1234.5");
    }

    /// Zero until the header has been found.
    char separator_ = 0;
    char decimal_mark_ = 0;
    std::size_t columns_ = 0;
    std::size_t send_column_ = 0;
    std::size_t delay_column_ = 0;
    Duration start_{};
    std::vector<DelayTrace::Packet> packets_;
};

/// Removes the first line from `text`, with its LF, CR or CRLF.
std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (take(text, '\r')) take(text, '\0');
    take(text, '\n');
    return line;
}

}  // namespace

std::variant<DelayTrace, Error> read_trace(std::string_view text) {
    if (text.size() > max_bytes) return Error{"trace: it is larger than 16 MiB"};
    Reader reader;
    for (int line = 1; !text.empty(); ++line) {
        if (const auto mistake = reader.read_line(take_line(text))) {
            return Error{"trace, line " + std::to_string(line) + ": " + *mistake};
        }
    }
    return reader.finish();
}

}  // namespace tickwire

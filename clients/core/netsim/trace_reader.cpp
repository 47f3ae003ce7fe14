#include "clients/core/netsim/delay_trace.hpp"
#include "proto/csv/csv.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace tickwire {
namespace {

constexpr std::size_t max_trace_bytes = std::size_t{16} * 1024 * 1024;
constexpr std::size_t max_quoted_bytes = 40;
constexpr double max_delay_ms = 60'000;
/// Leaves room for times since 1970.
constexpr double max_send_ms = 1e14;

/// The next row, in lower case and without white space, which may group a number's digits.
csv::Cells next_compact_row(csv::Rows& rows) {
    // A trace's dialect refuses no row.
    csv::Cells cells = rows.next().value_or(csv::Cells{});
    for (std::string& cell : cells) {
        std::erase_if(cell, [](unsigned char c) { return c <= ' '; });
        std::ranges::transform(cell, cell.begin(), csv::to_lower);
    }
    return cells;
}

/// Nothing unless exactly one cell matches. Compares only letters, so that a byte order mark does no harm and
/// "Send (ms)" names `send_ms` too.
std::optional<std::size_t> find_column(std::string_view letters, const csv::Cells& header) {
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

struct TraceTable {
    /// The rows below the header.
    csv::Rows rows;
    std::size_t columns;
    std::size_t send_column;
    std::size_t delay_column;
};

/// Titles and notes may stand above the header.
std::optional<TraceTable> find_trace_table(std::string_view text) {
    for (std::size_t line = 1; !text.empty(); ++line, csv::skip_line(text)) {
        for (const char separator : csv::separators) {
            csv::Rows rows{text, {.separator = separator, .has_strict_quotes = false}, line};
            const csv::Cells header = next_compact_row(rows);
            const auto send = find_column("sendms", header);
            const auto delay = find_column("delayms", header);
            if (send && delay) return TraceTable{rows, header.size(), *send, *delay};
        }
    }
    return std::nullopt;
}

/// Turns a trace's rows into packets.
class PacketReader {
public:
    /// Returns what is wrong with the row, if anything.
    std::optional<std::string> read(const csv::Cells& cells, const TraceTable& table) {
        if (std::ranges::all_of(cells, &std::string::empty)) return std::nullopt;
        if (cells.size() <= std::max(table.send_column, table.delay_column)) return "it has too few cells";
        for (std::size_t i = table.columns; i < cells.size(); ++i) {
            if (!cells[i].empty()) return "it has more cells than the header; write decimals with a point";
        }
        return add_packet(cells[table.send_column], cells[table.delay_column]);
    }

    std::variant<DelayTrace, Error> finish() {
        const auto arrived = [](const DelayTrace::Packet& packet) { return packet.delay.has_value(); };
        if (std::ranges::none_of(packets_, arrived)) return Error{"trace: no row has a delay_ms"};
        return DelayTrace{std::move(packets_)};
    }

private:
    std::optional<std::string> add_packet(const std::string& send, const std::string& delay) {
        const auto sent = read_time(send, max_send_ms);
        if (!sent) return not_a_number("send_ms", send, "1e14");
        if (packets_.empty()) start_ = *sent;
        if (!packets_.empty() && *sent - start_ < packets_.back().sent) {
            return "send_ms goes backwards; sort the rows, and leave out thousands separators";
        }
        const auto taken = read_time(delay, max_delay_ms);
        if (!taken && !delay.empty())
            return not_a_number("delay_ms", delay, "60000") + "; leave it empty for a loss";
        packets_.push_back({*sent - start_, taken});
        return std::nullopt;
    }

    /// The first point or comma in the file's numbers is its decimal mark. The other mark is refused, since
    /// it may separate thousands.
    std::optional<Duration> read_time(const std::string& cell, double max_ms) {
        for (const char c : cell) {
            if (c != '.' && c != ',') continue;
            if (decimal_mark_ == 0) decimal_mark_ = c;
            if (c != decimal_mark_) return std::nullopt;
        }
        const double ms = csv::to_number(cell);
        if (ms >= 0 && ms <= max_ms) return Duration{std::llround(ms * 1000)};
        return std::nullopt;
    }

    [[nodiscard]] std::string not_a_number(const char* column, const std::string& cell,
                                           const char* max) const {
        std::string text = column;
        text.append(" '")
            .append(cell, 0, max_quoted_bytes)
            .append("' is not a number from 0 to ")
            .append(max);
        return text.append(decimal_mark_ == ',' ? " like 1234,5" : " like 1234.5");
    }

    char decimal_mark_ = 0;
    Duration start_{};
    std::vector<DelayTrace::Packet> packets_;
};

}  // namespace

std::variant<DelayTrace, Error> read_trace(std::string_view text) {
    if (text.size() > max_trace_bytes) return Error{"trace: it is larger than 16 MiB"};
    std::string plain{text};
    // All that matters in a trace is ASCII, so UTF-16 differs only by its zero bytes.
    std::erase(plain, '\0');
    csv::normalize_line_ends(plain);

    std::optional<TraceTable> table = find_trace_table(plain);
    if (!table) return Error{"trace: no line names the columns send_ms and delay_ms, once each"};
    PacketReader reader;
    while (!table->rows.at_end()) {
        const auto line = static_cast<int>(table->rows.line());
        if (const auto mistake = reader.read(next_compact_row(table->rows), *table))
            return Error{"trace, line " + std::to_string(line) + ": " + *mistake};
    }
    return reader.finish();
}

}  // namespace tickwire

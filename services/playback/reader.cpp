#include "services/playback/reader.hpp"

#include "proto/csv/csv.hpp"
#include "services/playback/numbers.hpp"
#include "services/playback/text.hpp"
#include "services/runtime/parse_file.hpp"

#include <algorithm>
#include <array>

namespace tickwire::playback {
namespace {

using csv::Cells;

enum Column : std::size_t { time_column, entity_column, x_column, y_column, column_count };

constexpr std::array<std::string_view, column_count> column_names{"time_ms", "entity", "x", "y"};
constexpr std::size_t max_row_bytes = std::size_t{64} * 1024;
/// Titles, notes and Excel's sep= line may stand above the header.
constexpr std::size_t last_header_line = 100;

/// Ignores letter case and punctuation, so that "Time (ms)" names time_ms.
bool is_named(std::string_view cell, std::string_view name) {
    const auto letters_of = [](std::string_view text) {
        std::string letters;
        for (const char c : text) {
            if (std::string_view{" _-()[]#"}.find(c) != std::string_view::npos) continue;
            letters += csv::to_lower(c);
        }
        return letters;
    };
    return letters_of(cell) == letters_of(name);
}

std::optional<Cells> next_trimmed_row(csv::Rows& rows) {
    std::optional<Cells> cells = rows.next();
    if (cells) {
        for (std::string& cell : *cells) cell = std::string{trim(cell)};
    }
    return cells;
}

/// A row taken as the header, and the rows below it.
struct Table {
    Cells header;
    std::size_t header_line;
    csv::Rows rows;

    [[nodiscard]] std::vector<std::size_t> columns_named(std::string_view name) const {
        std::vector<std::size_t> found;
        for (std::size_t i = 0; i < header.size(); ++i) {
            if (is_named(header[i], name)) found.push_back(i);
        }
        return found;
    }

    [[nodiscard]] std::size_t known_columns() const {
        const auto is_present = [this](std::string_view name) { return !columns_named(name).empty(); };
        return static_cast<std::size_t>(std::ranges::count_if(column_names, is_present));
    }

    [[nodiscard]] std::size_t index_of(std::string_view name) const {
        const std::vector<std::size_t> found = columns_named(name);
        if (found.size() == 1) return found.front();
        throw LineError{header_line, (found.empty() ? "the header has no column " : "the header repeats ") +
                                         excerpt(name) + "; it needs time_ms, entity, x and y, once each"};
    }
};

/// Takes the line and separator that name the most columns, so that a faulty header is found too.
Table find_table(std::string_view text) {
    std::optional<Table> best;
    std::size_t most = 0;
    for (std::size_t line = 1; line <= last_header_line && most < column_count; ++line) {
        for (const char separator : csv::separators) {
            csv::Rows rows{text, {.separator = separator, .max_row_bytes = max_row_bytes}, line};
            Table table{next_trimmed_row(rows).value_or(Cells{}), line, rows};
            if (const std::size_t known = table.known_columns(); known > most) {
                most = known;
                best = std::move(table);
            }
        }
        csv::skip_line(text);
    }
    if (most >= 2) return *std::move(best);
    throw LineError{1,
                    "no header found; begin with time_ms,entity,x,y (or the same with semicolons or tabs)"};
}

/// Gathers the rows of a table by entity.
class Collector {
public:
    explicit Collector(const Table& table) : header_(table.header) {
        std::ranges::transform(column_names, columns_.begin(),
                               [&](std::string_view name) { return table.index_of(name); });
    }

    void add(const Cells& cells, std::size_t line) {
        // Files that were joined end to end repeat their header.
        if (std::ranges::all_of(cells, &std::string::empty) || cells == header_) return;
        check_width(cells, line);

        const auto cell = [&](Column column) -> const std::string& {
            if (columns_[column] < cells.size() && !cells[columns_[column]].empty()) {
                return cells[columns_[column]];
            }
            throw LineError{line, std::string{column_names[column]} + " is missing"};
        };
        const auto number = [&](Column column) {
            return numbers_.read(cell(column), column_names[column], line);
        };
        const Sample sample{number(time_column), {number(x_column), number(y_column)}};
        rows_of(cell(entity_column), line).push_back({sample, line});
    }

    [[nodiscard]] Recording finish(const Table& table) {
        if (rows_.empty()) throw LineError{table.header_line, "there are no rows below the header"};
        numbers_.check_unambiguous(table.rows.separator());
        Recording::SamplesByLabel samples;
        for (auto& [label, rows] : rows_) samples[label] = in_time_order(label, std::move(rows));
        return Recording{std::move(samples)};
    }

private:
    struct Row {
        Sample sample;
        std::size_t line;
    };

    /// Unquoted decimal commas would otherwise shift the values into the wrong columns.
    void check_width(const Cells& cells, std::size_t line) const {
        for (std::size_t i = header_.size(); i < cells.size(); ++i) {
            if (cells[i].empty()) continue;
            throw LineError{line, std::to_string(cells.size()) + " cells, but the header has " +
                                      std::to_string(header_.size()) +
                                      "; put quotes around a value that contains the separator"};
        }
    }

    std::vector<Row>& rows_of(const std::string& label, std::size_t line) {
        const auto [entry, is_new] = rows_.try_emplace(label);
        if (!is_new) return entry->second;

        const std::string entity = "entity " + excerpt(label);
        if (!is_utf8(label)) throw LineError{line, entity + " is not UTF-8; save the file as CSV in UTF-8"};
        if (label.size() > max_label_bytes) {
            throw LineError{line, entity + " is longer than " + std::to_string(max_label_bytes) + " bytes"};
        }
        if (rows_.size() > max_tracks) {
            throw LineError{line, "there are more than " + std::to_string(max_tracks) + " entities"};
        }
        return entry->second;
    }

    static std::vector<Sample> in_time_order(const std::string& label, std::vector<Row> rows) {
        std::ranges::sort(rows, {}, [](const Row& row) { return std::pair{row.sample.time_ms, row.line}; });
        std::vector<Sample> samples{rows.front().sample};
        for (std::size_t i = 1; i < rows.size(); ++i) {
            if (rows[i].sample == samples.back()) continue;
            if (rows[i].sample.time_ms == samples.back().time_ms) {
                throw LineError{rows[i].line, "entity " + excerpt(label) +
                                                  " is somewhere else at the same time on line " +
                                                  std::to_string(rows[i - 1].line)};
            }
            samples.push_back(rows[i].sample);
        }
        return samples;
    }

    Cells header_;
    std::array<std::size_t, column_count> columns_{};
    NumberReader numbers_;
    std::map<std::string, std::vector<Row>> rows_;
};

}  // namespace

Recording parse_recording(std::string_view bytes) {
    const std::string text = decode_text(bytes);
    if (text.empty()) throw std::runtime_error("the file is empty");

    Table table = find_table(text);
    Collector collector{table};
    while (!table.rows.at_end()) {
        const std::size_t line = table.rows.line();
        const std::optional<Cells> cells = next_trimmed_row(table.rows);
        if (!cells) {
            throw LineError{line, "the quotes do not pair up, or the row is longer than " +
                                      std::to_string(max_row_bytes) + " bytes"};
        }
        collector.add(*cells, line);
    }
    return collector.finish(table);
}

Recording read_recording(const std::filesystem::path& file) {
    return parse_file(file, max_file_mebibytes, parse_recording);
}

}  // namespace tickwire::playback

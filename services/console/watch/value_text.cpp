#include "services/console/watch/value_text.hpp"

#include "proto/codec/quantize.hpp"
#include "proto/model/values/item.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace tickwire {
namespace {

/// Works on quantized values, and stops once the text is long enough, so a long list costs no more than a
/// short one.
class ValueWriter {
public:
    explicit ValueWriter(std::size_t max_bytes) : max_bytes_(max_bytes) {}

    /// `blob` is null unless the slot is one.
    void write(const Kind::Slot& slot, std::span<const std::int64_t> numbers, const Blob* blob) {
        if (blob == nullptr) {
            write_numbers(slot, numbers.subspan(slot.offset, slot.width()));
        } else if (const auto* text = std::get_if<std::string>(blob)) {
            write_string(slot, *text);
        } else if (const auto* integers = std::get_if<std::vector<std::int64_t>>(blob)) {
            write_each("[]", *integers, [&](std::int64_t integer) { write_number(slot, integer); });
        } else {
            write_each(slot.type == Type::map ? "{}" : "[]", std::get<std::vector<std::string>>(*blob),
                       [&](const std::string& item) {
                           slot.has_items() ? write_item(slot, item) : write_string(slot, item);
                       });
        }
    }

    [[nodiscard]] std::string finish() && {
        if (!is_full()) return std::move(text_);
        constexpr int longest_character = 4;
        const auto continues = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; };
        std::size_t end = max_bytes_;
        for (int back = 1; back < longest_character && end > 0 && continues(text_[end]); ++back) --end;
        return text_.substr(0, end) + "…";
    }

private:
    /// The values of one item, whose slots are written in turn.
    struct Item {
        std::vector<std::int64_t> numbers;
        std::vector<Blob> blobs;
        std::span<const Kind::Slot>::iterator next_slot;
    };

    [[nodiscard]] bool is_full() const { return text_.size() > max_bytes_; }

    /// `brackets` has the opening and the closing one, or is empty.
    void write_each(std::string_view brackets, const auto& items, const auto& write_one) {
        text_ += brackets.substr(0, 1);
        ++depth_;
        const char* separator = "";
        for (const auto& item : items) {
            if (is_full()) break;
            text_ += std::exchange(separator, ", ");
            write_one(item);
        }
        --depth_;
        text_ += brackets.substr(brackets.size() / 2);
    }

    void write_numbers(const Kind::Slot& slot, std::span<const std::int64_t> numbers) {
        if (slot.type == Type::int64) {
            const auto bits =
                static_cast<std::uint64_t>(numbers[0]) << 32U | static_cast<std::uint32_t>(numbers[1]);
            text_ += std::to_string(static_cast<std::int64_t>(bits));
        } else {
            write_each(depth_ > 0 && numbers.size() > 1 ? "()" : "", numbers,
                       [&](std::int64_t number) { write_number(slot, number); });
        }
    }

    void write_number(const Kind::Slot& slot, std::int64_t number) {
        if (slot.type == Type::boolean) {
            text_ += number != 0 ? "true" : "false";
        } else if (slot.type == Type::enumeration && number >= 0 && number < std::ssize(slot.values)) {
            text_ += slot.values[static_cast<std::size_t>(number)];
        } else if (slot.is_continuous()) {
            // As many decimals as the precision has, so that a changing number keeps its width.
            const int decimals =
                std::clamp(static_cast<int>(std::ceil(-std::log10(slot.precision) - 1e-9)), 0, 17);
            std::array<char, 400> digits{};
            const auto written = std::to_chars(digits.begin(), digits.end(), dequantize_number(slot, number),
                                               std::chars_format::fixed, decimals);
            text_.append(digits.begin(), written.ptr);
        } else {
            text_ += std::to_string(number);
        }
    }

    void write_string(const Kind::Slot& slot, std::string_view bytes) {
        const std::string_view shown = bytes.substr(0, max_bytes_ + 1);
        if (slot.type != Type::bytes) {
            const char* quote = depth_ > 0 ? "\"" : "";
            text_.append(quote).append(shown).append(quote);
            return;
        }
        constexpr std::string_view digits = "0123456789abcdef";
        text_ += "0x";
        for (const unsigned char byte : shown) text_ += {digits[byte / 16], digits[byte % 16]};
    }

    void write_item(const Kind::Slot& collection, std::string_view bytes) {
        const Kind& layout = *collection.inner;
        Quantized blank = quantize(Record{layout});
        Item item{std::move(blank.numbers), std::move(blank.blobs), layout.slots().begin()};
        if (!decode_item<std::int64_t>(bytes, item.numbers, item.blobs)) {
            text_ += '?';
            return;
        }
        // A map's item has its key first.
        const char* separator = "";
        for (const Property& property : layout.properties()) {
            text_ += std::exchange(separator, ": ");
            write_property(property, item);
        }
    }

    void write_property(const Property& property, Item& item) {
        if (property.type != Type::structure) {
            const Kind::Slot& slot = *item.next_slot++;
            return write(slot, item.numbers, slot.is_blob() ? &item.blobs[slot.offset] : nullptr);
        }
        write_each("{}", property.fields, [&](const Property& field) {
            text_ += field.name + ": ";
            write_property(field, item);
        });
    }

    std::size_t max_bytes_;
    std::string text_;
    int depth_ = 0;
};

}  // namespace

std::string value_text(const Kind::Slot& slot, const Row& row, std::size_t max_bytes) {
    ValueWriter writer{max_bytes};
    writer.write(slot, row.values, slot.is_blob() ? row.blobs[slot.offset].get() : nullptr);
    return std::move(writer).finish();
}

}  // namespace tickwire

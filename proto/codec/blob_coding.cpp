#include "proto/codec/blob_coding.hpp"

#include <tickwire/limits.hpp>

namespace tickwire {
namespace {

void write(BitWriter& writer, std::int64_t integer) {
    writer.write_number(fold_sign(integer));
}

void write(BitWriter& writer, const std::string& text) {
    writer.write_number(text.size());
    for (const char byte : text) writer.write_bits(static_cast<unsigned char>(byte), 8);
}

template <class Item>
void write(BitWriter& writer, const std::vector<Item>& list) {
    writer.write_number(list.size());
    for (const Item& item : list) write(writer, item);
}

void read(BitReader& reader, std::int64_t& integer) {
    const std::uint64_t folded = reader.read_number();
    if (folded > fold_sign(limits::integer)) reader.fail();
    integer = unfold_sign(folded);
}

void read(BitReader& reader, std::string& text) {
    text.resize(reader.read_count(limits::string_bytes));
    for (char& byte : text) byte = static_cast<char>(reader.read_bits(8));
}

template <class Item>
void read(BitReader& reader, std::vector<Item>& list) {
    list.resize(reader.read_count(limits::list_items));
    for (Item& item : list) read(reader, item);
}

}  // namespace

void write_blob(BitWriter& writer, const Blob& blob) {
    std::visit([&](const auto& value) { write(writer, value); }, blob);
}

void read_blob(BitReader& reader, Blob& blob) {
    std::visit([&](auto& value) { read(reader, value); }, blob);
}

}  // namespace tickwire

#include "proto/codec/blob_coding.hpp"

#include "proto/codec/list_diff.hpp"

#include <algorithm>

namespace tickwire {
namespace {

void write(BitWriter& writer, std::int64_t integer) {
    writer.write_number(fold_sign(integer));
}

void write(BitWriter& writer, std::string_view text) {
    writer.write_number(text.size());
    for (const char byte : text) writer.write_bits(static_cast<unsigned char>(byte), 8);
}

template <class Item>
void write(BitWriter& writer, const std::vector<Item>& list) {
    writer.write_number(list.size());
    for (const Item& item : list) write(writer, item);
}

void write_patch(BitWriter& writer, std::int64_t before, std::int64_t after) {
    write(writer, Column{}.difference(after, before));
}

void write_patch(BitWriter& writer, std::string_view before, std::string_view after) {
    const auto prefix = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    before.remove_prefix(prefix);
    after.remove_prefix(prefix);
    const auto suffix = static_cast<std::size_t>(
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
    after.remove_suffix(suffix);
    writer.write_number(prefix);
    writer.write_number(suffix);
    write(writer, after);
}

template <class Item>
void write_patch(BitWriter& writer, const std::vector<Item>& old_list, const std::vector<Item>& new_list) {
    std::span<const Item> before = old_list;
    std::span<const Item> after = new_list;
    for (;;) {
        const ListEdit edit = next_edit(before, after);
        writer.write_bit(!edit.is_none());
        if (edit.is_none()) return;
        writer.write_number(edit.kept);
        writer.write_number(edit.removed);
        writer.write_number(edit.added);
        for (std::size_t i = 0; i < edit.added; ++i) {
            const std::size_t at = edit.kept + i;
            i < edit.removed ? write_patch(writer, before[at], after[at]) : write(writer, after[at]);
        }
        before = before.subspan(edit.kept + edit.removed);
        after = after.subspan(edit.kept + edit.added);
    }
}

/// Each `read` mirrors a `write` above. Sizes are bounded before anything is allocated for them.
class BlobReader {
public:
    BlobReader(BitReader& reader, const BlobColumn& column) : reader_(reader), column_(column) {}

    void read(std::int64_t& integer) { integer = unfold_sign(reader_.read_number()); }

    /// Appends.
    void read(std::string& text) {
        for (std::size_t left = reader_.read_count(column_.max_bytes); left > 0 && !reader_.failed(); --left)
            text += static_cast<char>(reader_.read_bits(8));
    }

    template <class Item>
    void read(std::vector<Item>& list) {
        for (std::size_t left = reader_.read_count(column_.max_items); left > 0 && !reader_.failed(); --left)
            read(list.emplace_back());
    }

    void read_patch(std::int64_t before, std::int64_t& after) {
        read(after);
        after = Column{}.sum(before, after);
    }

    void read_patch(const std::string& before, std::string& after) {
        const std::size_t prefix = reader_.read_count(before.size());
        const std::size_t suffix = reader_.read_count(before.size() - prefix);
        after.append(before.data(), prefix);
        read(after);
        after.append(before.data() + before.size() - suffix, suffix);
    }

    template <class Item>
    void read_patch(const std::vector<Item>& old_list, std::vector<Item>& after) {
        std::span<const Item> before = old_list;
        const auto keep = [&](std::size_t count) {
            for (const Item& item : before.first(count)) after.emplace_back() = item;
            before = before.subspan(count);
        };
        while (after.size() <= column_.max_items && reader_.read_bit()) {
            keep(reader_.read_count(before.size()));
            const std::size_t removed = reader_.read_count(before.size());
            const std::size_t added = reader_.read_count(column_.max_items);
            for (std::size_t i = 0; i < added && !reader_.failed(); ++i)
                i < removed ? read_patch(before[i], after.emplace_back()) : read(after.emplace_back());
            before = before.subspan(removed);
        }
        keep(before.size());
    }

    [[nodiscard]] SharedBlob finish(Blob blob) {
        if (blob == *column_.empty) return column_.empty;
        if (!column_.accepts(blob)) reader_.fail();
        return std::make_shared<const Blob>(std::move(blob));
    }

private:
    BitReader& reader_;
    const BlobColumn& column_;
};

}  // namespace

void write_blob(BitWriter& writer, const Blob& blob) {
    std::visit([&](const auto& value) { write(writer, value); }, blob);
}

void write_blob_patch(BitWriter& writer, const Blob& before, const Blob& after) {
    std::visit([&]<class T>(const T& value) { write_patch(writer, *std::get_if<T>(&before), value); }, after);
}

SharedBlob read_blob(BitReader& reader, const BlobColumn& column) {
    BlobReader blobs{reader, column};
    Blob blob = *column.empty;
    std::visit([&](auto& value) { blobs.read(value); }, blob);
    return blobs.finish(std::move(blob));
}

SharedBlob read_blob_patch(BitReader& reader, const BlobColumn& column, const Blob& before) {
    BlobReader blobs{reader, column};
    Blob blob = *column.empty;
    std::visit([&]<class T>(T& value) { blobs.read_patch(*std::get_if<T>(&before), value); }, blob);
    return blobs.finish(std::move(blob));
}

}  // namespace tickwire

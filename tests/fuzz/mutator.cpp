#include "tests/fuzz/mutator.hpp"

#include <google/protobuf/unknown_field_set.h>

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <random>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

namespace tickwire::fuzz {
namespace {

using Field = google::protobuf::UnknownField;
using Fields = google::protobuf::UnknownFieldSet;

constexpr std::size_t max_growth_bytes = 64;
constexpr std::size_t max_field_number = 12;

class Mutator {
public:
    explicit Mutator(unsigned seed) : random_(seed) {}

    std::string message(const std::string& bytes) {
        Fields fields;
        if (below(16) == 0 || !fields.ParseFromString(bytes)) return leaf(bytes);
        const int index = static_cast<int>(below(static_cast<std::size_t>(fields.field_count())));
        switch (fields.empty() ? 0 : below(24)) {
            case 0: fields.AddVarint(field_number(), integer(0)); break;
            case 1: fields.AddLengthDelimited(field_number(), message("")); break;
            case 2: fields.DeleteSubrange(index, 1); break;
            case 3: fields.AddField(Field{fields.field(index)}); break;
            case 4: fields.AddFixed64(field_number(), std::bit_cast<std::uint64_t>(real())); break;
            default: change(*fields.mutable_field(index));
        }
        std::string changed;
        fields.SerializeToString(&changed);
        return changed;
    }

private:
    void change(Field& field) {
        switch (field.type()) {
            case Field::TYPE_VARINT: return field.set_varint(integer(field.varint()));
            case Field::TYPE_FIXED32: return field.set_fixed32(static_cast<std::uint32_t>(random_()));
            case Field::TYPE_FIXED64: return field.set_fixed64(std::bit_cast<std::uint64_t>(real()));
            case Field::TYPE_LENGTH_DELIMITED:
                return field.set_length_delimited(message(field.length_delimited()));
            case Field::TYPE_GROUP: return;
        }
    }

    /// Text, bits, or packed numbers.
    std::string leaf(std::string bytes) {
        const bool may_be_doubles = !bytes.empty() && bytes.size() % sizeof(double) == 0;
        if (!may_be_doubles || below(2) == 0) return mutate_bytes(std::move(bytes));
        const auto number = std::bit_cast<std::array<char, sizeof(double)>>(real());
        return bytes.replace(below(bytes.size() / number.size()) * number.size(), number.size(),
                             number.data(), number.size());
    }

    /// Next to what it was, or to a power of two, where limits lie.
    std::uint64_t integer(std::uint64_t was) {
        const std::array near{was, std::uint64_t{}, std::uint64_t{1} << below(64), std::uint64_t{1} << 53U,
                              std::uint64_t{1} << 63U};
        return near.at(below(near.size())) + below(5) - 2;
    }

    double real() {
        using Limits = std::numeric_limits<double>;
        constexpr std::array edges{0.0,
                                   Limits::denorm_min(),
                                   1e-9,
                                   0.5,
                                   1.0,
                                   1e9,
                                   0x1p31,
                                   0x1p53,
                                   1e100,
                                   Limits::max(),
                                   Limits::infinity(),
                                   Limits::quiet_NaN()};
        const double edge = edges.at(below(edges.size()));
        return below(3) == 0 ? -edge : edge;
    }

    int field_number() { return static_cast<int>(1 + below(max_field_number)); }
    std::size_t below(std::size_t end) { return end == 0 ? 0 : random_() % end; }

    std::minstd_rand random_;
};

}  // namespace

std::string mutate_bytes(std::string bytes) {
    const std::size_t size = bytes.size();
    bytes.resize(size + max_growth_bytes);
    bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
    return bytes;
}

std::string mutate_message(const std::string& bytes, unsigned seed) {
    return Mutator{seed}.message(bytes);
}

}  // namespace tickwire::fuzz

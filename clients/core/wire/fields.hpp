#pragma once

#include <cstdint>
#include <tuple>

namespace tickwire::wire {

/// For the integer types of protobuf that a member's C++ type does not imply.
enum class Encoding : std::uint8_t { plain, sint64, fixed32 };

template <class Member, Encoding Chosen>
struct NumberedMember {
    static constexpr Encoding encoding = Chosen;
    std::uint32_t number;
    Member member;
};

template <Encoding Chosen = Encoding::plain, class Member>
constexpr NumberedMember<Member, Chosen> field(std::uint32_t number, Member member) {
    return {number, member};
}

/// Specialize it with a tuple of `field`s to make a struct a message. A member's type gives the field's:
///
///     bool, integer, enum, double, std::string    the scalar
///     a struct with `fields`                      that message
///     std::optional                               a field with presence
///     std::vector                                 a repeated field
///     std::variant                                a message of one oneof, numbered from 1 in the variant's
///                                                 order, after a std::monostate that stands for none
template <class Message>
inline constexpr auto fields = nullptr;

}  // namespace tickwire::wire

#pragma once

#include <tickwire/record.hpp>

/// The record in which a room keeps the id and the data of a host's timer.
namespace tickwire::timer_data {

inline constexpr Field<std::uint32_t> id{"id"};
inline constexpr Field<std::string> bytes{"bytes"};
inline const Kind kind{"timer", {id, bytes}};

}  // namespace tickwire::timer_data

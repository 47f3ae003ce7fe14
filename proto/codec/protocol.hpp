#pragma once

#include <tickwire/closure.hpp>
#include <tickwire/time.hpp>

#include <cmath>
#include <cstdint>
#include <string_view>

namespace tickwire {

inline constexpr std::uint32_t protocol_version = 1;

/// See `Capability` in client.proto.
namespace capability {
inline constexpr std::uint64_t changes = 1;
inline constexpr std::uint64_t all = changes;
}  // namespace capability

/// For a client without `capability::changes`, in a game that needs it.
[[nodiscard]] inline Closure refusal_of_old_client(const std::string& feature) {
    return {CloseCode::unsupported_version, "this game needs a newer Tickwire client: it uses " + feature};
}

[[nodiscard]] inline Closure expired_seat() {
    return {CloseCode::seat_expired, "the seat is no longer held"};
}

[[nodiscard]] inline Closure no_such_room(bool clients_create_rooms) {
    return {CloseCode::room_not_found,
            clients_create_rooms ? "there is no such room"
                                 : "there is no such room, and this game lets no client create one"};
}

/// The reason of a `room_closed` that the game did not ask for, so that a client may join afresh.
inline constexpr std::string_view host_gone_reason = "the game's host has gone away";

/// The reason of a `normal` closure. From the server, it answers `Update.leaves`.
inline constexpr std::string_view client_left_reason = "the client left";

/// A client must send an ack once its unacknowledged snapshots span this much time.
inline constexpr Duration acknowledgement_interval = std::chrono::milliseconds{200};

/// `Input.seen` is in frames times this number.
inline constexpr int seen_per_frame = 256;

[[nodiscard]] inline std::uint64_t to_seen(FrameTime time) {
    return static_cast<std::uint64_t>(time.frame * seen_per_frame +
                                      std::llround(time.fraction * seen_per_frame));
}

}  // namespace tickwire

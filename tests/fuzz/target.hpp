#pragma once

#include <source_location>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire::fuzz {

using Inputs = std::vector<std::string>;

/// One thing to fuzz. A failed `require`, an exception that escapes or a sanitizer's report is a finding.
struct Target {
    std::string_view name;
    /// Valid inputs to start from.
    Inputs (*seeds)();
    void (*run)(std::string_view input);
    /// Its inputs are changed field by field, as well as byte by byte.
    bool is_protobuf = true;
};

extern const Target client_messages;
extern const Target server_messages;
extern const Target client_codec;
extern const Target c_calls;
extern const Target packed_inputs;
extern const Target stored_seats;
extern const Target host_messages;
extern const Target bus_messages;
extern const Target console_requests;
extern const Target console_bus;
extern const Target back_end;
extern const Target tokens;
extern const Target key_sets;
extern const Target requests;
extern const Target websocket_frames;
extern const Target room_lists;
extern const Target queues;
extern const Target lobby_answers;
extern const Target deltas;
extern const Target items;
extern const Target tables;
extern const Target schemas;
extern const Target schema_files;
extern const Target leases;
extern const Target checkpoints;
extern const Target saves;
extern const Target jetstream_answers;
extern const Target recordings;
extern const Target traces;

/// Aborts, since the code under test would catch an exception.
void require(bool holds, std::string_view invariant,
             std::source_location place = std::source_location::current());

/// That an error about a file is fit for a terminal.
void require_one_line(std::string_view message);

}  // namespace tickwire::fuzz

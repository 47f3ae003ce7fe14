# Other trees do not build it, but give clang-tidy its compile commands.
add_executable(fuzzer EXCLUDE_FROM_ALL
    bus_messages.cpp checkpoints.cpp client_codec.cpp client_messages.cpp codec.cpp csv.cpp host_messages.cpp items.cpp main.cpp menagerie.cpp
    back_end.cpp c_caller.cpp c_calls.cpp console.cpp lobby_answers.cpp queues.cpp websocket_frames.cpp
    jetstream_answers.cpp mutator.cpp packed_inputs.cpp requests.cpp room_lists.cpp saves.cpp schema_files.cpp script.cpp server_messages.cpp stored_seats.cpp tokens.cpp traffic.cpp)
tickwire_configure(fuzzer HEADERS protobuf)
target_link_libraries(fuzzer PRIVATE
    tickwire_arena_game tickwire_client tickwire_free tickwire_gateway_lists tickwire_gateway_requests tickwire_playback tickwire_test_support
    tickwire_console tickwire_gateway_backend tickwire_boost
    tickwire_c tickwire_nats tickwire_tokens)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

# The same short run each time, from the seeds alone.
function(tickwire_fuzz_test name runs)
    add_test(NAME Fuzz.${name} COMMAND fuzzer --target=${name} -seed=1 -runs=${runs} -timeout=60 -verbosity=0)
    set_tests_properties(Fuzz.${name} PROPERTIES TIMEOUT 120)
endfunction()

if(TICKWIRE_SANITIZE)
    tickwire_fuzz_test(client_messages 60)
    tickwire_fuzz_test(server_messages 200)
    tickwire_fuzz_test(client_codec 2000)
    tickwire_fuzz_test(c_calls 100)
    tickwire_fuzz_test(packed_inputs 2000)
    tickwire_fuzz_test(stored_seats 2000)
    tickwire_fuzz_test(host_messages 100)
    tickwire_fuzz_test(bus_messages 60)
    tickwire_fuzz_test(console_requests 2000)
    tickwire_fuzz_test(console_bus 40)
    tickwire_fuzz_test(back_end 200)
    tickwire_fuzz_test(tokens 2000)
    tickwire_fuzz_test(key_sets 2000)
    tickwire_fuzz_test(requests 2000)
    tickwire_fuzz_test(websocket_frames 1000)
    tickwire_fuzz_test(room_lists 2000)
    tickwire_fuzz_test(queues 200)
    tickwire_fuzz_test(lobby_answers 2000)
    tickwire_fuzz_test(deltas 1000)
    tickwire_fuzz_test(items 2000)
    tickwire_fuzz_test(tables 2000)
    tickwire_fuzz_test(schemas 500)
    tickwire_fuzz_test(schema_files 2000)
    tickwire_fuzz_test(leases 30)
    tickwire_fuzz_test(checkpoints 30)
    tickwire_fuzz_test(jetstream_answers 2000)
    tickwire_fuzz_test(saves 30)
    tickwire_fuzz_test(recordings 2000)
    tickwire_fuzz_test(traces 2000)
endif()

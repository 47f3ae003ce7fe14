# One tree serves both the tests and the fuzzers, and every CI run compiles it from cold.
set(ignored ${CMAKE_CURRENT_LIST_DIR}/unsanitized.txt)
add_compile_options(
    -fsanitize=address,undefined,fuzzer-no-link
    -fno-sanitize-recover=all
    -fsanitize-ignorelist=${ignored}
    -fsanitize-coverage-ignorelist=${ignored}
    # A call for each access compiles much faster than the check itself.
    -fsanitize-address-outline-instrumentation
    -fno-sanitize-coverage=stack-depth,indirect-calls)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=address,undefined)

# The first target precompiles the headers, and the others use its copy.
function(tickwire_share_headers first)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "WITH;HEADERS")
    target_precompile_headers(${first} PRIVATE ${arg_HEADERS})
    foreach(target IN LISTS arg_WITH)
        target_precompile_headers(${target} REUSE_FROM ${first})
    endforeach()
endfunction()

# Parsing these again for each file would take longer than all the rest.
function(tickwire_precompile)
    set(common
        <algorithm> <deque> <functional> <map> <random> <set> <unordered_map> <tickwire/state.hpp>)
    set(messages ${common} <tickwire/v1/checkpoint.pb.h> <tickwire/v1/client.pb.h>)
    tickwire_share_headers(tickwire_codec
        WITH tickwire_model tickwire_interpolation tickwire_client_core tickwire_arena_rules tickwire_arena_game tickwire_free
            tickwire_playback
        HEADERS ${common})
    tickwire_share_headers(tickwire_messages
        WITH tickwire_bus tickwire_gateway tickwire_hosting tickwire_simulation tickwire_test_support fuzzer
        HEADERS ${messages})
    tickwire_share_headers(codec_test
        WITH interpolation_test match_test system_test
        HEADERS ${messages} <gmock/gmock.h>)
endfunction()
cmake_language(DEFER CALL tickwire_precompile)

tickwire_test(system
    SOURCES
        asker.cpp game_host.cpp hearer.cpp host_fleet.cpp hosted_room.cpp intrigue.cpp ledger.cpp
        storm.cpp storm_checks.cpp storm_troubles.cpp
        console_storm_test.cpp crowd_storm_test.cpp queue_storm_test.cpp sleep_storm_test.cpp system_test.cpp yard_storm_test.cpp
    LIBRARIES tickwire_client tickwire_test_support tickwire_console tickwire_boost)
# Unlike other tests, this one takes longer to run than to compile, so it is optimized like the product.
get_target_property(options system_test COMPILE_OPTIONS)
list(REMOVE_ITEM options -O0)
set_target_properties(system_test PROPERTIES COMPILE_OPTIONS "${options}")
tickwire_precompile(system_test protobuf)

tickwire_test(system SOURCES ledger.cpp storm.cpp system_test.cpp LIBRARIES tickwire_test_support)
# Unlike other tests, this one takes longer to run than to compile.
target_compile_options(system_test PRIVATE $<$<CONFIG:Release>:-O1>)
tickwire_precompile(system_test protobuf)

tickwire_test(runtime SOURCES monitor_test.cpp LIBRARIES tickwire_runtime)

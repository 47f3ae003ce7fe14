tickwire_test(runtime SOURCES cores_test.cpp monitor_test.cpp threads_test.cpp LIBRARIES tickwire_bus tickwire_runtime)

tickwire_test(codec
    SOURCES blob_patch_test.cpp round_trip_test.cpp series_test.cpp shapes_test.cpp values_test.cpp wire_test.cpp
    LIBRARIES tickwire_test_support tickwire_messages)

tickwire_test(c
    SOURCES
        client_test.cpp interpolator_test.cpp misuse_test.cpp owned_test.cpp prediction_test.cpp values_test.cpp
    LIBRARIES tickwire_c tickwire_free tickwire_test_support)

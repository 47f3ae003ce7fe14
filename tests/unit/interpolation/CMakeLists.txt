tickwire_test(interpolation
    SOURCES allocation_count.cpp portable_math_test.cpp scene_test.cpp timeline_test.cpp
    LIBRARIES tickwire_interpolation)

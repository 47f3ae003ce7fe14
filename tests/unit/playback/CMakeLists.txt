tickwire_test(playback
    SOURCES moving_test.cpp playback_test.cpp
    LIBRARIES tickwire_playback tickwire_messages tickwire_test_support)

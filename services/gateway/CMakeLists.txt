tickwire_library(gateway
    SOURCES directory.cpp gateway.cpp room_feed.cpp send_window.cpp snapshot_coder.cpp
    PUBLIC tickwire_bus
    PRIVATE tickwire_messages)

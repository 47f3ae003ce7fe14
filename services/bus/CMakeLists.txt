tickwire_library(bus HEADERS protobuf
    SOURCES
        bundler.cpp channel.cpp event_log.cpp fragments.cpp item_queue.cpp local_bus.cpp local_store.cpp room_command.cpp thread_bus.cpp
    PUBLIC tickwire_messages)

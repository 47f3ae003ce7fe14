tickwire_library(bus SOURCES event_log.cpp local_bus.cpp local_store.cpp PUBLIC tickwire_codec)

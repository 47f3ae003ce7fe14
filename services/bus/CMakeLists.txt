tickwire_library(bus SOURCES event_log.cpp local_bus.cpp PUBLIC tickwire_codec)

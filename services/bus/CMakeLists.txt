tickwire_library(bus SOURCES local_bus.cpp PUBLIC tickwire_codec)

tickwire_library(codec SOURCES quantize.cpp record.cpp schema.cpp)

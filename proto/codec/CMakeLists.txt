tickwire_library(codec SOURCES portable_math.cpp quantize.cpp record.cpp schema.cpp)

tickwire_library(model SOURCES blend.cpp owned.cpp portable_math.cpp record.cpp schema.cpp setting_range.cpp)

tickwire_library(model SOURCES blend.cpp features.cpp kind.cpp owned.cpp portable_math.cpp record.cpp schema.cpp setting_range.cpp)

tickwire_library(model
    SOURCES
        blend.cpp conversion.cpp features.cpp item.cpp kind.cpp owned.cpp portable_math.cpp protobuf.cpp record.cpp
        schema.cpp setting_range.cpp value_check.cpp value_coding.cpp)

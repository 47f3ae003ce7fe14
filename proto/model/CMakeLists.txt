tickwire_library(model
    SOURCES
        features.cpp kind.cpp portable_math.cpp protobuf.cpp room_texts.cpp schema.cpp setting_range.cpp
        values/blend.cpp values/conversion.cpp values/item.cpp values/owned.cpp values/record.cpp
        values/value_check.cpp values/value_coding.cpp)

add_library(tickwire_c SHARED
    boundary/arguments.cpp boundary/errors.cpp boundary/handles.cpp
    client/client.cpp client/client_exports.cpp client/news_exports.cpp client/options.cpp
    client/owned_exports.cpp client/play_exports.cpp client/prediction.cpp client/world.cpp client/world_exports.cpp
    connection/socket_exports.cpp lobby/queue_exports.cpp lobby/room_watch_exports.cpp
    scene/interpolator_exports.cpp scene/scene.cpp scene/smoothing.cpp
    values/item_exports.cpp values/kind_exports.cpp values/kinds.cpp values/record_exports.cpp values/records.cpp)
tickwire_configure(tickwire_c)
target_include_directories(tickwire_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(tickwire_c PRIVATE TICKWIRE_RELEASE="${PROJECT_VERSION}")
target_link_libraries(tickwire_c PRIVATE tickwire_client_rules tickwire_lobby)
set_target_properties(tickwire_c PROPERTIES
    DEFINE_SYMBOL TICKWIRE_C_EXPORTS
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    # Its users need no C++ compiler.
    INTERFACE_COMPILE_FEATURES "")

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(tickwire_c PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
set_target_properties(tickwire_c PROPERTIES LINK_DEPENDS ${exports})

if(WIN32)
    set_target_properties(tickwire_c PROPERTIES PREFIX "")
endif()

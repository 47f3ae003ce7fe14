# The tests build these as projects of their own. This only gives clang-tidy their compile commands.
foreach(source ../../examples/starter/main.cpp ../../examples/starter/test.cpp client/watcher.cpp interpolation/ball.cpp
        plugin/loader.cpp)
    get_filename_component(name ${source} NAME_WE)
    add_library(user_${name} OBJECT EXCLUDE_FROM_ALL ${source})
    target_link_libraries(user_${name} PRIVATE tickwire::server tickwire::testing)
endforeach()

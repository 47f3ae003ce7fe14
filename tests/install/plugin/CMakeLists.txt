# The test copies the other users' programs here. Each becomes a shared object, whose `main` the loader calls.
cmake_minimum_required(VERSION 3.25)
project(plugin LANGUAGES CXX)

find_package(tickwire REQUIRED)

function(add_plugin name component)
    add_library(${name} MODULE ${name}.cpp)
    target_link_libraries(${name} PRIVATE tickwire::${component})
    target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:-z,text)
endfunction()

add_plugin(ball interpolation)
add_plugin(watcher client)
add_plugin(main server)

add_executable(loader loader.cpp)
target_link_libraries(loader PRIVATE ${CMAKE_DL_LIBS})

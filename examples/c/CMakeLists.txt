cmake_minimum_required(VERSION 3.25)
project(walker C)

find_package(tickwire REQUIRED COMPONENTS c)
add_executable(walker main.c socket.c)
target_link_libraries(walker PRIVATE tickwire::c websockets)

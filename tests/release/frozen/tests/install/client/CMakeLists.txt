cmake_minimum_required(VERSION 3.25)
project(watcher LANGUAGES CXX)

find_package(tickwire 0.1 REQUIRED COMPONENTS client)
add_executable(watcher watcher.cpp)
target_link_libraries(watcher PRIVATE tickwire::client)

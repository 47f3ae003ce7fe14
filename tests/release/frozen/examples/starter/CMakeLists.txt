cmake_minimum_required(VERSION 3.25)
project(starter LANGUAGES CXX)

find_package(tickwire REQUIRED)

add_executable(starter game.cpp)
target_link_libraries(starter PRIVATE tickwire::server)
tickwire_add_page(starter page)
install(TARGETS starter)

cmake_minimum_required(VERSION 3.25)
project(starter LANGUAGES CXX)

find_package(tickwire REQUIRED)

add_executable(starter main.cpp)
target_link_libraries(starter PRIVATE tickwire::server)
tickwire_add_page(starter page)
install(TARGETS starter)

enable_testing()
add_executable(starter_test test.cpp)
target_link_libraries(starter_test PRIVATE tickwire::testing)
add_test(NAME scoring COMMAND starter_test)

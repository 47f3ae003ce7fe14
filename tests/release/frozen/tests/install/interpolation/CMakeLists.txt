cmake_minimum_required(VERSION 3.25)
project(ball LANGUAGES CXX)

find_package(tickwire REQUIRED COMPONENTS interpolation)
add_executable(ball ball.cpp)
target_link_libraries(ball PRIVATE tickwire::interpolation)

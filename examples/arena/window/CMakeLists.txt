find_package(CLI11 REQUIRED)

add_executable(tickwire-arena canvas.cpp main.cpp picture.cpp play.cpp)
tickwire_configure(tickwire-arena)
target_link_libraries(tickwire-arena PRIVATE tickwire_arena_rules tickwire_client CLI11::CLI11 SDL2::SDL2)
# CLI11 is slow to optimize, and runs once.
tickwire_compile_apart(-O0 main.cpp)

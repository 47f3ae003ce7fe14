# Toolchain file for the C library on 64-bit Windows: Debian's g++-mingw-w64-x86-64-posix. Its win32 variant has no
# std::mutex.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)

# Boost's headers serve any system, so CMake may find those of the machine that builds.
file(GLOB CMAKE_PREFIX_PATH /usr/lib/*-linux-gnu/cmake)

# The runtimes are linked in, so that a game ships one file.
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

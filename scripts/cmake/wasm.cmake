# Toolchain file for the web client: Debian's clang, wasi-libc and libc++, with no operating system beneath.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# Every engine that has DecompressionStream, which unpacks the module, also has these instructions.
set(CMAKE_CXX_FLAGS_INIT "-fno-exceptions -fno-rtti -flto -mbulk-memory -mnontrapping-fptoint")
# A module never exits, and has one thread. Its allocator needs no size to free a block, and no type needs more alignment.
string(APPEND CMAKE_CXX_FLAGS_INIT
    " -fno-c++-static-destructors -fno-threadsafe-statics -fno-sized-deallocation -fnew-alignment=8")
# Templates leave many functions whose code is the same. The linker merges more, but only after inlining has hidden some.
string(APPEND CMAKE_CXX_FLAGS_INIT " -Xclang -fmerge-functions")

# The linker needs no index in an archive, and only an archiver of the compiler's own version could make one.
set(CMAKE_CXX_ARCHIVE_CREATE "ar qcS <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")

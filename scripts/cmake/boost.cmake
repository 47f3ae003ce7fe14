# tickwire_boost is Boost for our own targets, arranged so that a user of the installed libraries needs no Boost, and may
# have any other.
find_package(Boost 1.81 REQUIRED CONFIG)
set(folder ${PROJECT_BINARY_DIR}/boost)

# A build for Windows borrows this system's Boost, and must not see the other headers beside it. Of Boost's compiled
# parts, the C library needs only JSON.
if(MINGW AND CMAKE_CROSSCOMPILING)
    file(CONFIGURE OUTPUT ${folder}/json.cpp CONTENT "#include <boost/json/src.hpp>\n")
    file(CREATE_LINK ${Boost_INCLUDE_DIRS}/boost ${folder}/boost SYMBOLIC)
    add_library(tickwire_boost STATIC ${folder}/json.cpp)
    target_include_directories(tickwire_boost SYSTEM PUBLIC ${folder})
    return()
endif()

# Boost.URL later dropped the header through which it is compiled in. Then Boost's own libraries serve, and they fit only
# code that was compiled with the same version.
if(Boost_VERSION VERSION_GREATER_EQUAL 1.82)
    find_package(Boost ${Boost_VERSION} EXACT REQUIRED CONFIG COMPONENTS json url)
    set(tickwire_linked_boost ${Boost_VERSION})
    add_library(tickwire_boost INTERFACE)
    target_link_libraries(tickwire_boost INTERFACE Boost::json Boost::url)
    return()
endif()

add_library(tickwire_boost STATIC)
foreach(library json url)
    file(CONFIGURE OUTPUT ${folder}/${library}.cpp CONTENT "#include <boost/${library}/src.hpp>\n")
    target_sources(tickwire_boost PRIVATE ${folder}/${library}.cpp)
endforeach()
target_link_libraries(tickwire_boost PUBLIC $<BUILD_INTERFACE:Boost::headers>)
if(TICKWIRE_SANITIZE)
    target_compile_options(tickwire_boost PRIVATE -fno-sanitize=all)
endif()

# The linker keeps one copy of each inline function, and would mix two versions of Boost. So ours gets other names: its
# namespace, and Asio's two C functions.
foreach(name boost boost_asio_detail_posix_thread_function boost_asio_signal_handler)
    target_compile_definitions(tickwire_boost PUBLIC $<BUILD_INTERFACE:${name}=tickwire_${name}>)
endforeach()
# That also renames the folder, where Boost includes a header through a macro.
file(CREATE_LINK ${Boost_INCLUDE_DIRS}/boost ${folder}/tickwire_boost SYMBOLIC)
target_include_directories(tickwire_boost SYSTEM PUBLIC $<BUILD_INTERFACE:${folder}>)

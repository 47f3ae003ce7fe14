find_package(Protobuf REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
foreach(name schema state client placing bus checkpoint host console queue)
    list(APPEND definitions ${CMAKE_CURRENT_SOURCE_DIR}/tickwire/v1/${name}.proto)
    list(APPEND outputs ${generated}/tickwire/v1/${name}.pb.cc ${generated}/tickwire/v1/${name}.pb.h)
endforeach()
file(MAKE_DIRECTORY ${generated})
add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated} ${definitions}
    DEPENDS ${definitions}
    COMMENT "Generating protobuf messages")
add_custom_target(tickwire_generate_messages DEPENDS ${outputs})

tickwire_library(messages HEADERS protobuf
    SOURCES ${outputs} mapping/mapping.cpp
    PUBLIC tickwire_codec protobuf::libprotobuf)
target_include_directories(tickwire_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
add_dependencies(tickwire_messages tickwire_generate_messages)

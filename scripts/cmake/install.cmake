# The install component `runtime` is the program and its pages. `development` is all that a game is built from.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
set(package_folder lib/cmake/tickwire)

# Exports a library with its headers, and likewise those beneath it that no earlier component has taken.
function(tickwire_export component target)
    get_target_property(is_exported ${target} TICKWIRE_EXPORTED)
    if(is_exported)
        return()
    endif()
    set_target_properties(${target} PROPERTIES TICKWIRE_EXPORTED ON)

    get_target_property(public_name ${target} EXPORT_NAME)
    if(NOT public_name)
        string(REPLACE tickwire_ detail_ private_name ${target})
        set_target_properties(${target} PROPERTIES EXPORT_NAME ${private_name})
    endif()
    install(TARGETS ${target} EXPORT tickwire-${component} ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
    get_target_property(source_folder ${target} SOURCE_DIR)
    if(EXISTS ${source_folder}/include)
        install(DIRECTORY ${source_folder}/include/ DESTINATION include)
    endif()

    get_target_property(libraries ${target} LINK_LIBRARIES)
    list(FILTER libraries INCLUDE REGEX "^tickwire_")
    foreach(library IN LISTS libraries)
        tickwire_export(${component} ${library})
    endforeach()
endfunction()

foreach(component interpolation client server testing)
    if(TARGET tickwire::${component})
        get_target_property(target tickwire::${component} ALIASED_TARGET)
        tickwire_export(${component} ${target})
        install(EXPORT tickwire-${component} NAMESPACE tickwire:: DESTINATION ${package_folder})
        list(APPEND installed_components ${component})
    endif()
endforeach()

# The C library has all that is beneath it linked in.
if(TARGET tickwire::c)
    install(TARGETS tickwire_c EXPORT tickwire-c LIBRARY DESTINATION lib INCLUDES DESTINATION include)
    install(DIRECTORY clients/c/include/ DESTINATION include)
    install(EXPORT tickwire-c NAMESPACE tickwire:: DESTINATION ${package_folder})
    list(APPEND installed_components c)
endif()

include(CMakePackageConfigHelpers)
set(generated ${PROJECT_BINARY_DIR}/package)
configure_file(scripts/cmake/tickwire-config.cmake.in ${generated}/tickwire-config.cmake @ONLY)
write_basic_package_version_file(${generated}/tickwire-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/tickwire-config.cmake ${generated}/tickwire-config-version.cmake
    DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION share/doc/tickwire RENAME copyright COMPONENT runtime)

if(TARGET tickwire::server)
    install(TARGETS tickwire DESTINATION bin COMPONENT runtime)
    install(FILES scripts/cmake/page.cmake DESTINATION ${package_folder})
    install(DIRECTORY proto/tickwire DESTINATION share/tickwire/proto)
    install(DIRECTORY examples/starter DESTINATION share/tickwire REGEX "/starter/(build|node_modules)$" EXCLUDE)

    # For the last stage of a game's Dockerfile.
    file(STRINGS scripts/packages/runtime.txt runtime_packages REGEX "^[a-z]")
    list(JOIN runtime_packages "\n" lines)
    file(CONFIGURE OUTPUT ${generated}/runtime-packages.txt CONTENT "${lines}\n")
    install(FILES ${generated}/runtime-packages.txt DESTINATION share/tickwire)

    if(PROJECT_IS_TOP_LEVEL)
        include(scripts/cmake/cpack.cmake)
    endif()
endif()

if(TARGET tickwire_web)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/share/tickwire/web DESTINATION share/tickwire COMPONENT runtime)
    install(FILES ${PROJECT_BINARY_DIR}/share/tickwire/tickwire.tgz DESTINATION share/tickwire)
endif()

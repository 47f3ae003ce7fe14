# scripts/package makes both. The .deb depends on all that the starter needs to build.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The Tickwire maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The server program, the C++ libraries, the web client and a starter project.")
string(TOLOWER tickwire-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
# Whatever the packager's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

file(STRINGS scripts/packages/build.txt headers REGEX "^[a-z].*-dev$")
# These are compiled in.
list(FILTER headers EXCLUDE REGEX "^lib(boost|cli11)")
set(depends "g++ (>= 4:12)" cmake make pkgconf esbuild ${runtime_packages} ${headers})
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

include(CPack)

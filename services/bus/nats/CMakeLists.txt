find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS url)
# The CMake package of libnats names files that Debian does not ship.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libnats REQUIRED IMPORTED_TARGET GLOBAL libnats)

tickwire_library(nats HEADERS asio
    SOURCES buckets.cpp connection.cpp inbox.cpp nats_link.cpp nats_store.cpp servers.cpp session.cpp
    PUBLIC tickwire_bus tickwire_runtime
    PRIVATE Boost::url PkgConfig::libnats)

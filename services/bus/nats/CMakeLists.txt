find_package(OpenSSL REQUIRED)
# The CMake package of libnats names files that Debian does not ship.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libnats REQUIRED IMPORTED_TARGET GLOBAL libnats)

tickwire_library(nats HEADERS asio
    SOURCES connection.cpp inbox.cpp interrupter.cpp jetstream_api.cpp kv_bucket.cpp nats_link.cpp nats_store.cpp
            pipeline.cpp servers.cpp session.cpp
    PUBLIC tickwire_bus tickwire_runtime
    PRIVATE tickwire_boost OpenSSL::Crypto PkgConfig::libnats)

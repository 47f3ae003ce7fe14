find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cjose REQUIRED IMPORTED_TARGET GLOBAL cjose)

tickwire_library(tokens
    SOURCES claims_json.cpp jws.cpp jwt.cpp key_cache.cpp key_set.cpp
    PUBLIC tickwire_model
    PRIVATE tickwire_boost OpenSSL::Crypto PkgConfig::cjose)

find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libjwt REQUIRED IMPORTED_TARGET GLOBAL libjwt)

tickwire_library(tokens
    SOURCES jwt.cpp
    PUBLIC tickwire_model
    PRIVATE Boost::json PkgConfig::libjwt)

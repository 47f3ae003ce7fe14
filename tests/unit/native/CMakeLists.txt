find_package(OpenSSL REQUIRED)

tickwire_test(native
    SOURCES client_test.cpp lobby_cores_test.cpp watch_test.cpp
    LIBRARIES tickwire_client tickwire_cli tickwire_boost OpenSSL::Crypto)

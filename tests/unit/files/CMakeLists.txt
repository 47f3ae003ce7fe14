tickwire_test(files
    SOURCES gzip_cache_test.cpp request_headers_test.cpp static_files_test.cpp
    LIBRARIES tickwire_gateway_requests)

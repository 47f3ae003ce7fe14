tickwire_test(tokens
    SOURCES claims_test.cpp key_cache_test.cpp tokens_test.cpp
    LIBRARIES tickwire_test_support tickwire_messages tickwire_tokens)

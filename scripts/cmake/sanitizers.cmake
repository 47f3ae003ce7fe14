# One tree serves both the tests and the fuzzers, and every CI run compiles it from cold.
set(ignored ${CMAKE_CURRENT_LIST_DIR}/unsanitized.txt)
add_compile_options(
    -fsanitize=address,undefined,fuzzer-no-link
    -fno-sanitize-recover=all
    -fsanitize-ignorelist=${ignored}
    -fsanitize-coverage-ignorelist=${ignored}
    # A call for each access compiles much faster than the check itself.
    -fsanitize-address-outline-instrumentation
    -fno-sanitize-coverage=stack-depth,indirect-calls)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=address,undefined)

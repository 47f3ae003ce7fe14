# shellcheck shell=bash
# The steps of a build. Each is quick when nothing has changed. Source common.sh and setup.sh first.

readonly windows_library=build-windows/bin/tickwire_c.dll

# Lets one script at a time write to build/, so that several servers can be started at once.
exclusively() {
    mkdir -p build
    (
        ! has_command flock || flock 9
        "$@"
    ) 9>build/.lock
}

configure() {
    step "Configuring"
    if ! cmake --preset release --log-level=WARNING "$@"; then
        is_debian_12 || describe_requirements build test >&2
        fail "CMake could not configure the build"
    fi
}

configure_with_tests() {
    if [[ ! -e build/build.ninja ]] || ! grep -qx 'TICKWIRE_TESTS:BOOL=ON' build/CMakeCache.txt; then
        configure -DTICKWIRE_TESTS=ON
    fi
}

# compile TARGET...
compile() {
    [[ -e build/build.ninja ]] || configure
    step "Compiling"
    cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(core_count)}" --target "$@"
}

build_package() {
    step "Building the npm package"
    npm run --silent build --workspace clients/web
}

build_pages() {
    step "Building the pages"
    node scripts/lib/build-pages.mjs build/share/tickwire/web
    cmake --preset wasm --log-level=WARNING
    cmake --build build/wasm --target arena_step
    cp build/wasm/bin/arena.wasm build/share/tickwire/web
}

pack_package() {
    step "Packing the npm package"
    node clients/web/pack.mjs build/share/tickwire/tickwire.tgz
}

build_web() {
    install_npm_packages
    when_changed clients/web/dist/.built build_package \
        package-lock.json tsconfig.base.json CMakeLists.txt scripts/cmake proto clients/{core,interpolation,web}
    when_changed build/share/.packed pack_package LICENSE clients/web/dist/.built
    when_changed build/share/.built build_pages \
        clients/web/dist/tickwire*.js scripts/lib/build-pages.mjs examples/web examples/*/web \
        examples/arena clients/web/step
}

# Much of the web build runs on one core, so it goes on beside the native build.
build_product() {
    build_web &
    compile tickwire || { wait && return 1; }
    wait $!
}

# Call it after the product is built.
pack_npm_tarballs() {
    step "Packing the npm tarballs"
    node scripts/lib/pack-npm.mjs build/packages/npm
}

pack_unity_package() {
    local libraries=(build/lib/libtickwire_c.so)
    if [[ $(uname -m) != x86_64 ]]; then
        step "No Unity package is made, since its library for Linux must be built on x86-64"
        return
    fi
    compile tickwire_c
    if has_command x86_64-w64-mingw32-g++-posix; then
        build_preset windows
        libraries+=("$windows_library")
    else
        step "The Unity package gets no library for Windows, which needs g++-mingw-w64-x86-64-posix"
    fi
    step "Packing the Unity package"
    node scripts/lib/pack-unity.mjs build/packages/unity "${libraries[@]}"
}

# `all` includes the web build.
build_product_and_tests() {
    configure_with_tests
    compile all
}

# build_preset NAME, for a preset whose tree is build-NAME
build_preset() {
    step "Compiling the preset '$1'"
    [[ -e build-$1/build.ninja ]] || cmake --preset "$1" --log-level=WARNING
    cmake --build --preset "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(core_count)}"
}

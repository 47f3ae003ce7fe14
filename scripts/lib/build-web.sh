# shellcheck shell=bash source-path=SCRIPTDIR
# Usage: bash scripts/lib/build-web.sh BUILD_TREE
# CMake's way into the web build, which fills BUILD_TREE/share/tickwire.
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
source scripts/lib/setup.sh
source scripts/lib/build.sh

# These are meant for the native compiler.
unset CXXFLAGS LDFLAGS

tree=$1
sources=(
    .npmrc CMakeLists.txt CMakePresets.json LICENSE package.json package-lock.json tsconfig.base.json
    clients examples proto scripts
)

# npm and the `wasm` preset write among the sources, which a build tree elsewhere must leave alone.
build_in_copy() {
    local copy=$tree/web-build
    mkdir -p "$copy"
    rm -rf "${sources[@]/#/"$copy"/}"
    tar -c --exclude={dist,generated,node_modules} --mode=u+w "${sources[@]}" | tar -x --no-same-owner -C "$copy"
    (cd "$copy" && build_web)
    rm -rf "$tree/share"
    cp -r "$copy/build/share" "$tree"
}

if [[ $tree -ef build ]]; then
    build_web
else
    when_changed "$tree/share/.copied" build_in_copy "${sources[@]}"
fi

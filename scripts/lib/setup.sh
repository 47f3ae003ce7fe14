# shellcheck shell=bash
# Installs what the project needs. Source common.sh first.

# The first with `node --import`, which the examples use.
readonly oldest_node=18.19

is_debian_12() {
    grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

has_node() {
    has_command node && printf '%s\n' "v$oldest_node" "$(node --version)" | sort --version-sort --check=quiet
}

# Prints a line "PACKAGE [COMMAND]" for everything that the given purposes need.
listed_packages() {
    local purpose
    for purpose; do
        grep -Ev '^(#|$)' "scripts/packages/$purpose.txt"
    done
}

missing_programs() {
    local package program
    while read -r package program; do
        [[ -z $program ]] || has_command "$program" || echo "$package"
    done < <(listed_packages "$@")
    has_node || echo nodejs
    has_command npm || echo npm
}

missing_libraries() {
    local installed package program
    installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
    while read -r package program; do
        [[ -n $program ]] || grep -qxF "installed $package" <<<"$installed" || echo "$package"
    done < <(listed_packages "$@")
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    if ((EUID != 0)); then
        has_command sudo || fail "packages are missing, and so is sudo. As root, run: apt-get install $*"
        apt=(sudo "${apt[@]}")
    fi
    step "Installing $*"
    # One unreachable third-party source fails the update, though Debian's own lists may be fine.
    "${apt[@]}" update || step "Some package lists could not be updated; going on with those at hand"
    # If a package conflicts with one of the user's, such as another Boost, that is theirs to decide.
    "${apt[@]}" install --yes --no-install-recommends --no-remove "$@" ||
        fail "apt-get stopped for the reason above. To install by hand: apt-get install $*"
}

describe_requirements() {
    echo "Tickwire installs its dependencies only on Debian 12. Here, install Node.js $oldest_node or newer with npm,"
    echo "and this system's equivalents of these Debian packages:"
    listed_packages "$@" | cut -d ' ' -f 1 | xargs | fold -s -w 100 | sed 's/^/    /'
}

# install_system_packages PURPOSE...
# Each purpose is a list in scripts/packages. On other systems only programs are checked; CMake finds the libraries.
install_system_packages() {
    local missing
    if is_debian_12; then
        read -ra missing <<<"$({ missing_programs "$@" && missing_libraries "$@"; } | xargs)"
        ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
        has_node || fail "$(command -v node) is $(node --version), but Node.js $oldest_node or newer is needed"
    else
        read -ra missing <<<"$(missing_programs "$@" | xargs)"
        if ((${#missing[@]} > 0)); then
            describe_requirements "$@" >&2
            fail "missing: ${missing[*]}"
        fi
    fi
}

# unpack_programs PACKAGE PATH...
# For a package whose installation would start a server on every interface. The paths are those of its programs.
unpack_programs() {
    local package=$1 tools=$PWD/build/tools
    shift
    if has_command "${1##*/}" || [[ -x /$1 || -x $tools/$1 ]]; then return; fi
    is_debian_12 || fail "missing: ${*##*/}"
    step "Unpacking $package into build/tools"
    mkdir -p "$tools"
    (cd "$tools" && apt-get -q download "$package") || fail "cannot download $package. As root, try: apt-get update"
    dpkg-deb --fsys-tarfile "$tools/$package"_*.deb | tar -x -C "$tools" "${@/#/./}"
    rm "$tools/$package"_*.deb
}

npm_install() {
    step "Installing npm packages"
    npm ci --include=dev --no-audit --no-fund
}

install_npm_packages() {
    when_changed node_modules/.installed npm_install package-lock.json
}

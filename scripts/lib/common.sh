# shellcheck shell=bash
# Sourced first by every script. Leaves the shell in the root of the repository.
set -euo pipefail

CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.."

step() {
    printf '==> %s\n' "$*" >&2
}

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

has_command() {
    command -v "$1" >/dev/null
}

core_count() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}

# A checksum of the names and contents of the files under the paths, leaving out what npm and the build put there.
fingerprint() {
    find "$@" \( -name dist -o -name generated -o -name node_modules \) -prune -o -type f -exec cksum {} + | sort | cksum
}

# when_changed STAMP COMMAND PATH...
# Runs the command, unless it last succeeded with the same files under the paths.
when_changed() {
    local stamp=$1 action=$2 current
    current=$(fingerprint "${@:3}")
    if [[ ! -e $stamp || $(<"$stamp") != "$current" ]]; then
        rm -f "$stamp"
        "$action"
        echo "$current" >"$stamp"
    fi
}

failed_checks=""

# check NAME COMMAND...
# A failure does not stop the script, so that one run shows all that is wrong. End with report_checks.
check() {
    local name=$1
    shift
    step "$name"
    "$@" || failed_checks+="${failed_checks:+, }$name"
}

report_checks() {
    [[ -z $failed_checks ]] || fail "failed: $failed_checks"
    step "All passed"
}

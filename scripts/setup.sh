# Sourced by the other scripts: installs what is missing and configures the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build/default

# Installs those of the given Debian packages that are missing.
install_packages() {
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

set_up() {
    if command -v apt-get >/dev/null; then
        mapfile -t packages < <(grep -v '^#' "$root/scripts/packages")
        install_packages "${packages[@]}"
        # A driver may be installed and still have no device.
        [[ $(clinfo --list) == *Device* ]] || install_packages pocl-opencl-icd
    else
        echo "There is no apt-get here: install what $root/scripts/packages lists, and an OpenCL driver." >&2
    fi
    cmake -S "$root" --preset default --log-level=WARNING >/dev/null
}

# Takes options for CTest. That shows nothing of a test that passed, so the device and what was left out come from
# its log.
run_tests() {
    local log=$build/Testing/Temporary/LastTest.log status=0
    CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)} \
        ctest --test-dir "$build" --output-on-failure --no-tests=error "$@" || status=$?
    lines_of() { sed -n "s/^\[clkit\] \($1\)/\1/p" "$log" | sort -u; }
    count_of() { lines_of "$1" | grep -c . || true; }
    lines_of device
    lines_of 'NEEDS HARDWARE'
    lines_of SKIPPED
    echo "Skipped: $(count_of SKIPPED). Need other hardware: $(count_of 'NEEDS HARDWARE')." \
        "Left to --full: $(count_of SWEEP)."
    return "$status"
}

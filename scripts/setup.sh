# shellcheck shell=sh
# Sourced by the other scripts, which set $root to the checkout. Keeps .venv at the pinned versions.
: "${root:?}"
venv=$root/.venv

# set_up [EXTRA] does nothing unless the pins, pyproject.toml or the checkout's place have changed.
set_up() {
    stamp=$venv/installed${1:+-$1}
    wanted="$root $(cat "$root/requirements.lock" "$root/pyproject.toml" | cksum)"
    is_current || install_pins "$@" </dev/null >&2 9<"$root/requirements.lock"
}

is_current() {
    [ -x "$venv/bin/python" ] && [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$wanted" ]
}

install_pins() {
    python=$(find_python) || fail "Python 3.11 or later is needed: install it and put it on PATH."
    # Scripts that start together take turns. The lock lasts until descriptor 9 is closed.
    "$python" -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'
    is_current && return
    echo "Setting up $venv (only once)."
    # A virtual environment's programs hold its path, so one that was moved is made again.
    if ! [ -x "$venv/bin/python" ] || ! grep -qsF "$venv/bin/python" "$venv/bin/pip"; then
        "$python" -m venv --clear "$venv" ||
            fail "Python could not make $venv: on Debian and Ubuntu, install python3-venv."
    fi
    "$venv/bin/python" -m pip install -qq --disable-pip-version-check \
        --constraint "$root/requirements.lock" --editable "$root${1:+[$1]}" ||
        fail "The libraries could not be installed: fix what pip reports above, and run this again."
    printf '%s\n' "$wanted" | tee "$venv/installed" >"$stamp"
}

find_python() {
    for name in python3 python3.13 python3.12 python3.11 python; do
        "$name" -c 'import sys; assert sys.version_info >= (3, 11)' 2>/dev/null &&
            echo "$name" && return
    done
}

fail() {
    echo "$1"
    exit 1
}

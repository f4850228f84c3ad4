# Shared by the scripts beside it, each of which makes its own Python environment inside the checkout.

root=$(cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.." && pwd)
unset PYTHONDONTWRITEBYTECODE # Without its bytecode, the uncompiled compiler takes a second to start.

find_python() {
    local candidate
    for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "mewc needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    return 1
}

# use_environment NAME: brings .venv-NAME up to date, and sets `venv` to it. environment.py describes the names.
use_environment() {
    venv=$root/.venv-$1
    local python=$venv/bin/python
    [ -x "$python" ] || python=$(find_python)
    "$python" -S "$root/tools/environment.py" "$1"
}

"""Makes or updates the Python environment `.venv-NAME` inside the checkout, for the scripts beside this one.

`mew` and `dev` use the sources as they are, so that an edit takes effect at once; `dev` adds what the tests need.
`compiled` has the package as users get it, compiled by mypyc.
"""

import os
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
sys.path.insert(0, ROOT)

from mewc.cache import holds, read_file, write_atomically  # noqa: E402
from mewc.toolchain.locations import digest, file_stamps  # noqa: E402
from mewc.toolchain.locks import FolderLock  # noqa: E402


def stamp_of(name: str) -> bytes:
    """Changes when the environment has to be installed again."""
    paths = ["pyproject.toml"]
    if name == "compiled":
        paths.append("setup.py")
        for folder in ("mewc", "std", "runtime"):
            paths += [os.path.join(folder, path) for path in file_stamps(os.path.join(ROOT, folder), ["__pycache__"])]
    lines = [ROOT, *[f"{path} {digest(read_file(os.path.join(ROOT, path)))}" for path in sorted(paths)]]
    return digest(os.fsencode("\n".join(lines))).encode()


def install(name: str, folder: str) -> int:
    import subprocess
    import venv

    if name == "compiled":
        print("Compiling mewc into .venv-compiled (a few minutes)", file=sys.stderr, flush=True)
        os.environ["MEW_COMPILE"] = "1"
    else:
        print(f"Installing mewc's dependencies into .venv-{name} (first run only)", file=sys.stderr, flush=True)
    builder = venv.EnvBuilder(with_pip=True, symlinks=os.name != "nt")
    builder.create(folder)
    wanted = {"mew": ["--editable", ROOT], "dev": ["--editable", f"{ROOT}[dev]"], "compiled": [f"{ROOT}[dev]"]}[name]
    pip = [builder.ensure_directories(folder).env_exe, "-m", "pip", "install", "-qq", "--disable-pip-version-check"]
    return subprocess.call([*pip, *wanted], stdin=subprocess.DEVNULL, stdout=sys.stderr)


def prepare(name: str) -> int:
    folder = os.path.join(ROOT, f".venv-{name}")
    path, stamp = os.path.join(folder, "stamp"), stamp_of(name)
    with FolderLock(folder):
        if not holds(path, stamp):
            write_atomically(path, b"")
            if status := install(name, folder):
                return status
            write_atomically(path, stamp)
    return 0


if __name__ == "__main__":
    sys.exit(prepare(sys.argv[1]))

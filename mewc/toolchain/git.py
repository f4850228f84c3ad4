"""Fetches the files of one commit into the cache, with the user's own `git` and its credentials."""

import io
import os
import subprocess
import sys
import tempfile
import zipfile

from mewc.toolchain.fetching import Cause, FetchError
from mewc.toolchain.packages import is_offline
from mewc.toolchain.store import is_whole, stored_folder, stored_path

_KEPT_COMMITS = 500
# A git hook that runs `mew` has set these for its own repository.
_OF_A_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


def files_of(commit: str) -> str:
    """The folder, or nothing if the commit has not been fetched."""
    folder = stored_path("git", commit)
    return folder if is_whole(folder) else ""


def fetch(url: str, revision: str) -> str:
    """Gives the commit that the revision stands for, whose files `files_of` then has."""
    print(f"mew: fetching {url} at {revision}", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory(prefix="mew-", ignore_cleanup_errors=True) as clone:
        _git(Cause.UNREACHABLE, "clone", "--bare", "--quiet", "--", url, clone)
        inside = f"--git-dir={clone}"
        found = _git(Cause.MISSING, inside, "rev-parse", "--verify", "--end-of-options", revision + "^{commit}")
        commit = found.decode().strip()
        archive = _git(Cause.OTHER, inside, "-c", "core.autocrlf=false", "archive", "--format=zip", "-0", commit)
    # An archive, unlike a checkout, runs no hook and makes no link that could lead out of the folder.
    stored_folder("git", commit, zipfile.ZipFile(io.BytesIO(archive)).extractall, kept=_KEPT_COMMITS)
    return commit


def _git(cause: Cause, *words: str) -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _OF_A_REPOSITORY}
    # The other transports start programs that the URL names.
    environment["GIT_ALLOW_PROTOCOL"] = "file" if is_offline() else "file:git:http:https:ssh"
    try:
        ended = subprocess.run(["git", *words], env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    except FileNotFoundError:
        raise FetchError(Cause.OTHER, "`git` is not installed, or not on PATH") from None
    if ended.returncode:
        raise FetchError(cause, " ".join(ended.stderr.decode(errors="replace").replace("fatal: ", "").split()))
    return ended.stdout

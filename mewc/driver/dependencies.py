"""Follows `#reference "nuget:…"` and `"git:…"` to files on this machine, as the lock file pins them.

One lock file and one graph of packages serve a program and all its libraries.
"""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from mewc.cache import load_value, save_value, write_atomically
from mewc.diagnostics.model import Diagnostics
from mewc.driver import codes
from mewc.driver.assets import output_files
from mewc.driver.lock_file import PACKAGE_NAME, PACKAGE_VERSION, Lock, UnusableLock, lock_path, read_lock
from mewc.driver.records import Inputs
from mewc.toolchain.fetching import Cause, FetchError
from mewc.toolchain.locations import digest
from mewc.toolchain.packages import is_offline
from mewc.toolchain.store import stored_path

if TYPE_CHECKING:
    from mewc.toolchain.nuget import Package

# A URL has a path, which tells the `@` before a revision from the one after a user's name.
_REPOSITORY = r"(?!-)(?P<url>[a-z+]+://[^/]*/.*|(?![a-z+]+://).+)@(?P<revision>\w[\w./+-]*)"
_RESTORED_FORMAT = 1  # Raise it when `Package` changes.


class _Request(NamedTuple):
    name: str
    version: str
    span: int
    is_root: bool  # Whether the starting file makes it.


class Dependencies:
    """Reports what it cannot find. Unless it `may_fetch`, it starts no tool and writes nothing."""

    def __init__(self, start: str, inputs: Inputs, diagnostics: Diagnostics, may_fetch: bool, span: int) -> None:
        self._inputs = inputs
        self._diagnostics = diagnostics
        self._may_fetch = may_fetch
        self._first_span = span
        self._home = os.path.dirname(start)
        self._path = lock_path(start)
        self._file_name = os.path.basename(self._path)
        self._requests: dict[str, list[_Request]] = {}  # By name in lower case.
        self._old = self._read_lock()
        self.lock = Lock()

    def _read_lock(self) -> Lock | None:
        """Nothing if it cannot be used. It is then left as it is, and nothing is fetched."""
        exists = os.path.isfile(self._path)
        self._inputs.searches[self._home, self._file_name] = [os.path.realpath(self._path)] * exists
        try:
            return read_lock(self._inputs.read(self._path)) if exists else Lock()
        except UnusableLock as error:
            self._diagnostics.error(codes.BAD_LOCK, self._first_span, f"{self._file_name} {error}", error.hint)
            return None

    def save_lock(self) -> None:
        text = self.lock.text()
        if not self._may_fetch or self._old is None or text == self._old.text() or self._diagnostics.error_count:
            return
        try:
            write_atomically(os.path.realpath(self._path), text)
        except OSError as error:
            title = f"{self._file_name} cannot be written ({error.strerror}), so the versions are not pinned"
            self._diagnostics.warning(codes.BAD_LOCK, self._first_span, title)
        else:
            self._read_lock()

    def repository(self, text: str, span: int, folder: str) -> str:
        """The folder that has its files, or nothing. A URL that is a path starts from `folder`."""
        from mewc.toolchain import git

        found = re.fullmatch(_REPOSITORY, text)
        if not found or not text.isprintable():
            hint = 'Write `#reference "git:URL@REVISION"` with a tag, branch or commit. Neither can start with `-`.'
            self._diagnostics.error(codes.BAD_REFERENCE, span, f"`{text}` is not a URL and a revision", hint)
            return ""
        url, revision = found["url"], found["revision"]
        if ":" not in url.partition("/")[0] and not os.path.isabs(url):
            url = os.path.join(folder, url)
            text = f"{os.path.relpath(url, self._home).replace(os.sep, '/')}@{revision}"
        if self._old is None:
            return ""
        commit = self.lock.commits.get(text) or self._old.commits.get(text, "")
        if not (commit and git.files_of(commit)):
            if not self._allows_fetching(span):
                return ""
            try:
                commit = git.fetch(url, commit or revision)
            except FetchError as error:
                if error.cause is Cause.MISSING:
                    hint = f"{self._file_name} pins it. Remove its line to follow `{revision}`." if commit else ""
                    title = f"{found['url']} has no revision `{commit or revision}`"
                    self._diagnostics.error(codes.NO_PACKAGE, span, title, hint)
                else:
                    self._report(error, span, found["url"])
                return ""
        self.lock.commits[text] = commit
        return git.files_of(commit)

    def request(self, text: str, span: int, is_root: bool) -> str:
        """Gives the package's name in lower case, or nothing."""
        name, _, version = text.partition("@")
        if not re.fullmatch(PACKAGE_NAME, name) or not re.fullmatch(PACKAGE_VERSION, version):
            hint = 'Write `#reference "nuget:Name@1.2.3"`, with one exact version.'
            self._diagnostics.error(codes.BAD_REFERENCE, span, f"`{text}` is not a package and a version", hint)
            return ""
        self._requests.setdefault(name.lower(), []).append(_Request(name, version, span, is_root))
        return name.lower()

    def packages(self) -> list[Package] | None:
        """All that the requests lead to, or nothing after an error."""
        if not self._requests:
            return []
        from mewc.toolchain.nuget import restore

        if not self._choose_versions() or self._old is None:
            return None
        pinned = self._old.packages if self._old.requested == self.lock.requested else {}
        packages = _remembered(pinned) if pinned else None
        is_new = packages is None
        if packages is None:
            if not self._allows_fetching(self._span_for("")):
                return None
            try:
                versions = {name: pin["version"] for name, pin in pinned.items()} or self.lock.requested
                packages = restore(versions, self._home)
            except FetchError as error:
                self._report(error, self._span_for(str(error)), "The packages")
                return None
        self.lock.packages = _pins(packages)
        if not all(map(self._is_as_pinned, packages)):
            return None
        if is_new:
            _remember(packages)
        return packages

    def _choose_versions(self) -> bool:
        """Where libraries disagree, the starting file decides."""
        for requests in self._requests.values():
            (name, version, first, _), *others = [each for each in requests if each.is_root] or requests
            for _, other, span, _ in others:
                if other != version:
                    title = f"`{name}` is referenced in two versions, {version} and {other}"
                    hint = "Reference the one to use in the starting file, once."
                    self._diagnostics.error(codes.PACKAGE_CONFLICT, span, title, hint).note(first, "the other one")
                    return False
            self.lock.requested[name] = version
        return True

    def _is_as_pinned(self, package: Package) -> bool:
        pin = self._old.packages.get(package.name) if self._old else None
        if pin and pin["version"] == package.version and pin["sha512"] != package.sha512:
            title = f"`{package.name}` {package.version} is not the package that {self._file_name} pins"
            hint = f"The copy in {package.folder} has another hash. If you trust it, delete {self._file_name}."
            self._diagnostics.error(codes.CHANGED_PACKAGE, self._span_for(package.name), title, hint)
            return False
        return True

    def _span_for(self, message: str) -> int:
        """That of the first referenced package that a message names."""
        named = [word for word in re.findall(PACKAGE_NAME, message.lower()) if word in self._requests]
        return self._requests[(named or list(self._requests))[0]][-1].span

    def _allows_fetching(self, span: int) -> bool:
        if not self._may_fetch:
            self._diagnostics.error(codes.NOT_FETCHED, span, "This has not been fetched yet", "Run `mew check`.")
        return self._may_fetch

    def _report(self, error: FetchError, span: int, what: str) -> None:
        code, title, hint = codes.NO_PACKAGE, f"{what} cannot be fetched", str(error)
        if error.cause in (Cause.MISSING, Cause.UNREACHABLE) and is_offline():
            code, title = codes.NOT_FETCHED, f"{what} cannot be found on this machine, and MEW_OFFLINE is set"
        elif error.cause is Cause.UNREACHABLE:
            code, title = codes.NOT_FETCHED, f"{title}, as a source is out of reach"
        elif error.cause is Cause.MISSING:
            title = "A package is in none of the feeds"
        elif error.cause is Cause.CONFLICT:
            code, title = codes.PACKAGE_CONFLICT, "The packages need versions that conflict"
        self._diagnostics.error(code, span, title, hint)


def _pins(packages: list[Package]) -> dict[str, dict[str, str]]:
    return {package.name: {"version": package.version, "sha512": package.sha512} for package in packages}


def _place(pins: dict[str, dict[str, str]]) -> str:
    facts = sorted((name, pin["version"], pin["sha512"]) for name, pin in pins.items())
    return stored_path("restores", f"{digest(ascii(facts).encode())}-{_RESTORED_FORMAT}")


def _remember(packages: list[Package]) -> None:
    path = _place(_pins(packages))
    os.makedirs(os.path.dirname(path), exist_ok=True)
    save_value(path, [tuple(package) for package in packages])


def _remembered(pins: dict[str, dict[str, str]]) -> list[Package] | None:
    """What an earlier restore gave, if NuGet's folder still has all of it."""
    from mewc.toolchain.nuget import Package

    packages = [Package(*fields) for fields in load_value(_place(pins)) or []]
    paths = [path for package in packages for path in [package.folder, *output_files(package).values()]]
    return packages if packages and all(map(os.path.exists, paths)) else None

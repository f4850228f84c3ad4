"""Fetches a conda package and those that it needs, and gives up when nothing more arrives."""

import asyncio
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import rattler
from rattler.package import BuildString

_STALLED_SECONDS = 60.0
# What another platform's machine is taken to have.
_SYSTEMS = {"win-64": {"__win": "10"}, "linux-64": {"__unix": "0", "__linux": "5", "__glibc": "2.28"}}


def download(spec: str, folder: str, final_prefix: str, platform: str = "") -> None:
    """Installs into `folder`, which will be moved to `final_prefix`."""
    downloads = Path(folder, "downloads")
    subfolder = rattler.Subdir(platform) if platform else rattler.Subdir.current()
    system = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), BuildString("0"))
        for name, version in _SYSTEMS.get(platform, {}).items()
    ]

    async def solve_and_install() -> None:
        records = await rattler.solve(
            [os.environ.get("MEW_CHANNEL") or "conda-forge"],
            [spec],
            platforms=[subfolder, "noarch"],
            gateway=rattler.Gateway(cache_dir=downloads / "index", show_progress=True),
            virtual_packages=system or rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, folder, downloads / "packages", platform=subfolder, alternative_target_prefix=final_prefix
        )

    async def watch_over() -> None:
        """rattler can only limit a whole request, which would cut off a slow line too."""
        task = asyncio.ensure_future(solve_and_install())
        size, grew_at = 0, time.monotonic()
        while not (await asyncio.wait([task], timeout=_STALLED_SECONDS / 10))[0]:
            if size != (size := _size(folder)):
                grew_at = time.monotonic()
            elif time.monotonic() - grew_at > _STALLED_SECONDS:
                raise TimeoutError(f"nothing arrived for {_STALLED_SECONDS:g} seconds")
        task.result()

    with ThreadPoolExecutor(1) as thread:  # This one may have an event loop already, as the language server's has.
        thread.submit(asyncio.run, watch_over()).result()
    shutil.rmtree(downloads)


def _size(folder: str) -> int:
    total = 0
    for place, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # It has been moved meanwhile.
                total += os.lstat(os.path.join(place, name)).st_size
    return total

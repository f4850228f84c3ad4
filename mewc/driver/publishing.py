"""`mew publish`: a folder that runs on a machine without .NET or Python."""

from __future__ import annotations

import os

from mewc.driver.building import make_parts
from mewc.driver.options import TARGETS
from mewc.driver.outputs import write_files
from mewc.driver.records import Record
from mewc.driver.session import Session
from mewc.errors import MewError
from mewc.toolchain.hosts import Host, is_needed_on, this_platform
from mewc.toolchain.locks import FolderLock


def publish(session: Session, platform: str) -> str:
    """Gives the path of the file to start. Without a `platform`, it is for this machine's."""
    target = TARGETS[session.options.target]
    if target.module and platform not in ("", this_platform()):
        raise MewError(
            f"--target {session.options.target} cannot be published for {platform} here; use the default one"
        )
    record, project = Record(session.start, session.options), session.project
    files = {name: data for part in make_parts(session, record).values() for name, data in part.files.items()}
    name, folder = project.root.name, record.asked_folder
    if target.module:
        product, mode = name + target.suffix, record.mode
        if target.is_executable and b"\0libgc.so" in files[product]:
            raise MewError("one file needs the Boehm collector as a static library, libgc.a: install libgc-dev")
        program = files.pop(product)
    else:
        platform = platform or this_platform()
        if not platform:
            raise MewError("mew cannot publish for this kind of machine; choose another with --for")
        host = Host(platform, project.root.frameworks)
        files = {file: data for file, data in files.items() if is_needed_on(platform, file)} | host.runtime_files()
        product, mode, program = name + host.suffix, 0o777, host.executable(f"{name}.dll")
    with FolderLock(folder):
        write_files(folder, files, project.inputs)
        write_files(folder, {product: program}, project.inputs, mode)
    return os.path.join(folder, product)

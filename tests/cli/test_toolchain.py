"""Finding and installing the .NET runtime. Installations are empty files, and the channel is a server of our own."""

import http.server
import io
import json
import os
import shutil
import subprocess
import tarfile
import threading
from pathlib import Path

import pytest

import mewc
from harness.platforms import IS_WINDOWS, needs_links, needs_posix
from mewc.errors import MewError
from mewc.toolchain import dotnet, downloads, node, store
from mewc.toolchain.dotnet import find_dotnet, installed_dotnet

HOST = "dotnet.exe" if IS_WINDOWS else "dotnet"
PACKAGE = "dotnet-runtime-10.0.3-0.tar.bz2"


def files_of_dotnet(root, *versions):
    names = [f"shared/Microsoft.NETCore.App/{version}/Microsoft.NETCore.App.deps.json" for version in versions]
    return {f"{root}/{name}": b"{}" for name in [*names, HOST, "host/fxr/10.0.0/hostfxr"]}


@pytest.fixture
def real_dotnet():
    return find_dotnet()


@pytest.fixture
def bare(real_dotnet, project, monkeypatch):
    """A project on a machine without .NET."""
    monkeypatch.setenv("MEW_CACHE", str(project.folder / "cache"))
    monkeypatch.setenv("PATH", str(project.folder / "bin"))
    monkeypatch.setattr(dotnet, "_usual_places", lambda architecture: [str(project.folder / "usual")])
    for name in [name for name in os.environ if name.startswith(("DOTNET_RO", "MEW_OFFLINE"))]:
        monkeypatch.delenv(name)
    return project


CHOICES = [
    ("9.0.30 10.0.2 10.0.11 10.0.12-rc.1 10.1.0 11.0.0", "", "10.0.11"),
    ("12.0.0 11.1.0 11.0.1 11.0.4", "", "11.0.4"),
    ("10.0.0-rc.2.1", "", None),
    ("10.0.0-rc.2.1 11.0.0-preview.10.1 11.0.0-preview.9.1", "", "11.0.0-preview.9.1"),
    ("11.0.0-preview.1 12.0.0", "", "12.0.0"),
    ("10.0.1 10.0.2-rc.1", "DOTNET_ROLL_FORWARD_TO_PRERELEASE=1", "10.0.2-rc.1"),
    ("10.0.1 11.0.1 11.2.0", "DOTNET_ROLL_FORWARD=LatestMajor", "11.2.0"),
    ("10.0.1 10.3.0 11.0.1", "DOTNET_ROLL_FORWARD=latestminor", "10.3.0"),
    ("11.0.1", "DOTNET_ROLL_FORWARD=Minor", None),
    ("10.0.0 10.0.1", "DOTNET_ROLL_FORWARD=Disable", "10.0.0"),
    ("10.0 10.0.1 10.0.2.old", "", "10.0.1"),
]


@pytest.mark.parametrize(("versions", "setting", "expected"), CHOICES)
def test_the_version_is_the_one_that_the_real_host_picks(bare, real_dotnet, monkeypatch, versions, setting, expected):
    bare.write(files_of_dotnet("usual", *versions.split()))
    Path("usual/shared/Microsoft.NETCore.App/10.0.99").mkdir()  # As removing a version leaves it.
    if setting:
        monkeypatch.setenv(*setting.split("="))
    found = installed_dotnet()
    assert (found and found.version) == expected

    from mewc.cil.config import runtime_config

    shutil.rmtree("usual/host")
    shutil.copytree(Path(real_dotnet.root, "host"), "usual/host")
    shutil.copy(real_dotnet.host, "usual")
    bare.write({"a.dll": "", "a.runtimeconfig.json": runtime_config([], False)})
    tracing = {**os.environ, "COREHOST_TRACE": "1", "DOTNET_HOST_TRACE": "1"}
    trace = subprocess.run([bare.folder / "usual" / HOST, "a.dll"], env=tracing, capture_output=True).stderr.decode()
    chosen = [Path(line.split("[")[1].rstrip("]")).name for line in trace.splitlines() if "Chose FX version" in line]
    assert chosen[-1:] == ([expected] if expected else [])


def test_the_first_installation_that_can_run_our_programs(bare, monkeypatch):
    bare.write(files_of_dotnet("old", "8.0.1"))
    monkeypatch.setenv("DOTNET_ROOT", str(bare.folder / "old"))
    assert installed_dotnet() is None
    for root, variables in [
        ("cache/packages/dotnet-runtime/" + dotnet._ROOT_IN_PACKAGE, []),
        ("usual", []),
        ("bin", []),
        ("named", ["DOTNET_ROOT"]),
        ("for the processor", ["DOTNET_ROOT_X64", "DOTNET_ROOT_ARM64"]),
    ]:
        bare.write(files_of_dotnet(root, "10.0.0"))
        for variable in variables:
            monkeypatch.setenv(variable, str(bare.folder / root))
        assert Path(installed_dotnet().root) == bare.folder / root


@needs_links
def test_a_link_on_the_path_leads_to_its_installation(bare):
    bare.write(files_of_dotnet("real", "10.0.1") | {"bin/other": ""})
    os.symlink("../real/dotnet", "bin/dotnet")
    assert installed_dotnet().framework == f"{bare.folder}/real/shared/Microsoft.NETCore.App/10.0.1"


def test_a_shim_on_the_path_is_asked(bare):
    line = f"Microsoft.NETCore.App 10.0.1 [{bare.folder / 'my versions/shared/Microsoft.NETCore.App'}]"
    name, text = ("bin/dotnet.cmd", f"@echo {line}\r\n") if IS_WINDOWS else ("bin/dotnet", f"#!/bin/sh\necho '{line}'")
    bare.write(files_of_dotnet("my versions", "10.0.1") | {name: text})
    os.chmod(name, 0o755)
    assert Path(installed_dotnet().host) == bare.folder / "my versions" / HOST


def test_a_node_that_once_gave_no_answer_is_asked_again(bare, monkeypatch):
    bare.write({"bin/node.exe" if IS_WINDOWS else "bin/node": b"\0"})
    answers = iter(["", "v22.1.0\n"])
    monkeypatch.setattr(node, "answer_of", lambda *command: next(answers))
    assert [bool(node.installed_node()) for _ in range(3)] == [False, True, True]


def test_another_major_version_builds_again(project, monkeypatch):
    project.write("")
    compiled = []
    for root, version in enumerate(["10.0.1", "10.0.2", "11.0.0"]):
        project.write(files_of_dotnet(root, version))
        for name in ("DOTNET_ROOT_X64", "DOTNET_ROOT_ARM64"):
            monkeypatch.setenv(name, str(project.folder / str(root)))
        compiled.append(mewc.build().was_compiled)
    assert compiled == [True, False, True]


def test_offline_says_what_to_install(bare, monkeypatch):
    monkeypatch.setenv("MEW_OFFLINE", "1")
    with pytest.raises(MewError, match=r"\.NET 10 runtime was not found.*MEW_OFFLINE.*DOTNET_ROOT"):
        find_dotnet()


class Channel(http.server.ThreadingHTTPServer):
    """Offers one package. It sends half of a file whose name ends in `stalls_at` or `breaks_at`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Download)
        self.stalls_at = self.breaks_at = "nothing"
        self.is_over = threading.Event()
        files = files_of_dotnet(dotnet._ROOT_IN_PACKAGE, "10.0.3")
        index = {"name": "dotnet-runtime", "version": "10.0.3", "build": "0", "build_number": 0, "depends": []}
        paths = [{"_path": name, "path_type": "hardlink"} for name in files]
        files["info/paths.json"] = json.dumps({"paths_version": 1, "paths": paths}).encode()
        files["info/index.json"] = json.dumps(index).encode()
        package = io.BytesIO()
        with tarfile.open(fileobj=package, mode="w:bz2") as archive:
            for name, data in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
        listing = json.dumps({"info": {"subdir": "noarch"}, "packages": {PACKAGE: index | {"subdir": "noarch"}}})
        self.files = {f"/c/noarch/{PACKAGE}": package.getvalue(), "/c/noarch/repodata.json": listing.encode()}


class Download(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        channel, data = self.server, self.server.files.get(self.path)
        self.send_response(404 if data is None else 200)
        self.send_header("Content-Length", str(len(data or "")))
        self.end_headers()
        if data and self.command == "GET":
            is_cut = self.path.endswith((channel.stalls_at, channel.breaks_at))
            self.wfile.write(data[: len(data) // 2] if is_cut else data)
            if self.path.endswith(channel.stalls_at):
                channel.is_over.wait(120)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def channel(bare, monkeypatch):
    with Channel() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("MEW_CHANNEL", f"http://127.0.0.1:{server.server_port}/c")
        yield server
        server.is_over.set()
        server.shutdown()


def test_a_runtime_is_installed_once_and_again_if_it_is_damaged(bare, channel, capsys):
    bare.write(files_of_dotnet(f"cache/packages/dotnet-runtime.partial/{dotnet._ROOT_IN_PACKAGE}", "10.0.9"))
    assert installed_dotnet() is None  # That is what a killed process leaves.
    assert find_dotnet().version == "10.0.3"
    assert "was not found; installing it" in capsys.readouterr().err
    file = Path(find_dotnet().framework, "Microsoft.NETCore.App.deps.json")
    file.touch()
    assert find_dotnet().version == "10.0.3" and "installing" not in capsys.readouterr().err
    for damage in (lambda: file.write_bytes(b"\0\0"), file.unlink):
        damage()
        find_dotnet()
        assert file.read_bytes() == b"{}" and "is damaged; installing it" in capsys.readouterr().err


@pytest.mark.parametrize("file", ["repodata.json", PACKAGE])
def test_a_download_that_stalls_is_given_up(channel, monkeypatch, file):
    monkeypatch.setattr(downloads, "_STALLED_SECONDS", 0.5)
    channel.stalls_at = file
    with pytest.raises(MewError, match=r"could not be installed \(nothing arrived for 0.5 seconds\): try again"):
        find_dotnet()
    assert installed_dotnet() is None


def test_a_download_cut_short_leaves_nothing(channel):
    channel.breaks_at = "repodata.json"
    with pytest.raises(MewError, match=r"^[^\n]* could not be installed [^\n]*$"):
        find_dotnet()
    assert os.listdir("cache/packages") == []


def test_old_entries_are_pruned(bare):
    for number in range(12):
        os.utime(store.stored_folder("things", f"{number:02}", lambda folder: None), (number, number))
    assert sorted(os.listdir("cache/things")) == [f"{number:02}" for number in range(4, 12)]


@pytest.mark.thorough
@needs_posix("the native target")
def test_an_executable_needs_no_cache_without_the_systems_collector(project):
    from mewc.toolchain.packages import install

    shutil.copytree(install("bdw-gc", "The collector", "try later"), "cache/packages/bdw-gc", symlinks=True)
    project.write({"cc": '#!/bin/sh\ncase " $* " in *" -lgc "*) exit 1;; esac\nexec cc "$@"\n'}).write('print("hi");')
    os.chmod("cc", 0o755)
    env = {"CC": project.folder / "cc", "MEW_CACHE": project.folder / "cache", "MEW_OFFLINE": 1}
    assert project.output("run", "--target", "native", "-o", "out", env=env) == "hi"
    shutil.rmtree("cache")
    os.rename("out", "moved")
    assert sorted(os.listdir("moved")) == ["libgc.so.1", "main"]
    assert subprocess.check_output(["moved/main"]) == b"hi"

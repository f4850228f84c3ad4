"""A damaged DLL is refused with a diagnostic, or used as far as it is whole. It never ends in a traceback."""

import functools
import json
import random
from pathlib import Path

import dnfile
import pytest

import mewc
from csharp import compile_csharp
from harness.sdk import nuget_config, own_home, write_package


@functools.cache
def metadata(data):
    return dnfile.dnPE(data=data, clr_lazy_load=True).net


def damaged(data, seed):
    rng = random.Random(seed)
    if seed % 8 == 0:
        return data[: rng.randrange(len(data))]
    net = metadata(data)
    stream = rng.choice([net.mdtables, net.mdtables, net.blobs, net.strings, None])
    start, size = (stream.file_offset, stream.sizeof()) if stream else (0, 1024)
    changed = bytearray(data)
    for _ in range(rng.choice([1, 2, 8])):
        place = start + rng.randrange(size)
        changed[place] = rng.choice([0, 0xFF, rng.randrange(256), changed[place] ^ 1 << rng.randrange(8)])
    return bytes(changed)


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 60), marks=pytest.mark.thorough)], ids=str)
def test_damage_ends_in_a_diagnostic_or_a_build(project, library, seeds):
    project.write((Path(__file__).parent / "kennel/accepted.mew").read_text(encoding="utf-8"))
    codes = set()
    for seed in seeds:
        project.write({"Kennel.dll": damaged(library, seed)})
        try:
            mewc.build("main.mew")
        except mewc.CompileError as error:
            codes |= {problem.message for problem in error.problems}
    assert any("Kennel.dll" in message for message in codes)


def test_a_file_that_lacks_only_its_last_byte_is_refused(project, library):
    project.write({"main.mew": '#reference "dll:Kennel.dll"', "Kennel.dll": library[:-1]})
    assert [problem.code for problem in mewc.check()] == [1605]


@pytest.mark.thorough
def test_a_damaged_assembly_in_a_package_is_one_message(project, library):
    write_package(project.folder / "feed", "Kennel", "1.0.0", {"lib/net8.0/Kennel.dll": library[:5000]})
    source = '#reference "nuget:Kennel@1.0.0"\nuse Kennel;\nDog::new();'
    project.write({"main.mew": source, "nuget.config": nuget_config("feed")})
    (problem,) = json.loads(project.mew("check", "--json", env=own_home(project.folder)).stdout)
    assert (problem["code"], problem["line"]) == ("MEW1605", 1) and "`Kennel.dll`" in problem["message"]


def test_a_constant_of_another_type_than_its_field_is_refused(project):
    project.write({"Wide.cs": "public class Wide { public const long Size = 1L << 40; }"})
    compile_csharp("-target:library", f"-out:{project.folder / 'Wide.dll'}", project.folder / "Wide.cs")
    data = (project.folder / "Wide.dll").read_bytes()
    for code in b"\x02\x08\x0d\x0e\x1c":  # In place of the signature of a `long`: bool, int, double, string, object.
        project.write({"Wide.dll": data.replace(b"\x02\x06\x0a", bytes([2, 6, code]))})
        project.write('#reference "dll:Wide.dll"\nlet size = Wide::Size;')
        (problem,) = mewc.check()
        assert "damaged" in f"{problem.message} {problem.hint}"

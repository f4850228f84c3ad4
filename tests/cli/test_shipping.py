"""`mew publish`, `mew pack` and MSBuild projects. The SDK is given only folder feeds."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

import mewc
from harness.platforms import needs_posix
from harness.projects import MEW, ROOT
from harness.sdk import dotnet, nuget_config, own_home, sdk_environment, write_package
from mewc.toolchain.dotnet import find_sdk

LIBRARY = '#name "Lib"\n#version "1.0.0"\n'
WEB = """#name "café"
#reference "framework:Microsoft.AspNetCore.App"
#reference "nuget:Acme.Native@1.0.0"
println(Microsoft.AspNetCore.WebUtilities.ReasonPhrases::GetReasonPhrase(404));
"""


def project_file(*references, properties=""):
    items = "".join(f'<ProjectReference Include="{path}" />' for path in references)
    groups = f"<PropertyGroup><TargetFramework>net10.0</TargetFramework>{properties}</PropertyGroup>"
    return f'<Project Sdk="Microsoft.NET.Sdk">{groups}<ItemGroup>{items}</ItemGroup></Project>'


@pytest.mark.thorough
@needs_posix("the shell that the guide is written for")
def test_the_guide(project):
    project.write({"nuget.config": nuget_config(), "bin/mew": f'#!/bin/sh\nexec {shlex.join(MEW)} "$@"\n'})
    (project.folder / "bin/mew").chmod(0o755)
    path = os.pathsep.join([str(project.folder / "bin"), find_sdk()[0].root, os.environ["PATH"]])
    env, printed, outputs = sdk_environment(project.folder, PATH=path), "", 0
    guide = (ROOT / "docs/shipping.md").read_text(encoding="utf-8")
    for kind, file, text in re.findall(r"(?ms)^```(\w+) ?(\S*)\n(.*?)^```$", guide):
        if file:
            project.write({file: text})
        elif kind == "sh":
            ended = subprocess.run(["sh", "-e", "-c", text], env=env, capture_output=True, text=True, timeout=280)
            assert ended.returncode == 0 and "warn" not in ended.stdout, ended.stdout + ended.stderr
            printed = ended.stdout
        else:
            assert printed.endswith(text)
            outputs += 1
    assert outputs == 4


@pytest.mark.thorough
@needs_posix("Linux's executables")
def test_a_published_folder_brings_its_frameworks_and_only_its_own_platform(project, tmp_path_factory):
    files = {"runtimes/linux-x64/native/a.so": "", "runtimes/win-x64/native/a.dll": ""}
    write_package(project.folder / "feed", "Acme.Native", "1.0.0", files)
    project.write({"main.mew": WEB, "nuget.config": nuget_config("feed")})
    project.output("publish", "-o", "out", env=own_home(project.folder))
    moved = (project.folder / "out").rename(tmp_path_factory.mktemp("another machine") / "program")
    assert os.listdir(moved / "runtimes") == ["linux-x64"]
    bare = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_ROOT": find_sdk()[0].root}
    assert subprocess.check_output([moved / "café"], env=bare) == b"Not Found\n"
    shutil.rmtree(moved / "dotnet-linux-x64")
    assert subprocess.run([moved / "café"], env=bare, capture_output=True).returncode != 0  # It used no other .NET.


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("wine"), reason="Wine is not installed")
def test_a_folder_published_for_windows_runs_there(project):
    project.write('#name "hello"\nprintln($"{System.OperatingSystem::IsWindows()}");\nexit(7);')
    assert project.output("publish", "-o", "out", "--for", "win-x64").endswith("hello.exe\n")
    command = [sys.executable, ROOT / "tools/under_wine.py", "cmd", r"out\hello.exe"]
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=280)
    assert (ended.stdout, ended.returncode) == ("true\n", 7), ended.stderr


@pytest.mark.thorough
@pytest.mark.skipif(not os.path.exists("/usr/include/gc.h"), reason="libgc-dev is not installed")
def test_a_native_program_is_one_file_that_needs_only_the_c_library(project):
    project.write('println("alone");').output("publish", "-o", "out", "--target", "native")
    assert os.listdir("out") == ["main"]
    assert subprocess.check_output(["out/main"], env={}) == b"alone\n"
    needed = re.findall(r"(lib\w+)\.so\S* =>", subprocess.check_output(["ldd", "out/main"], text=True))
    assert "libc" in needed and set(needed) <= {"libc", "libm", "libdl", "libpthread"}


@pytest.mark.thorough
def test_a_mew_project_between_two_of_csharp(project):
    project.output("new", "Shapes", "--lib", "--msbuild")
    project.output("new", "Base", "--lib", "--msbuild")
    own = "<LanguageTargets>$(MSBuildThisFileDirectory)Mew.targets</LanguageTargets>"
    shapes = (
        '#name "Shapes"\n#reference "project:Shapes.mewproj"\n#reference "local:../plain"\nnamespace shapes;\n'
        "pub fn says() -> Option<string> { return .some(Base.greeting(Units::Metre + plain.mark())); }\n"
    )
    files = {
        "nuget.config": nuget_config(),
        "Units/Units.csproj": project_file(),
        "Units/Units.cs": 'public class Units { public static string Metre => "m"; }',
        "plain/lib.mew": '#name "Plain"\nnamespace plain;\npub fn mark() -> string { return "2"; }',
        "Shapes/Shapes.mewproj": project_file("../Units/Units.csproj", "../Base/Base.mewproj", properties=own),
        "Shapes/lib.mew": shapes,
        "App/App.csproj": project_file("../Shapes/Shapes.mewproj", properties="<OutputType>Exe</OutputType>"),
        "App/App.cs": "System.Console.WriteLine(shapes.Functions.says().unwrap());",
    }
    project.write(files)

    def build():
        command = " ".join([f'"{MEW[0]}"', *MEW[1:]])
        return dotnet(project.folder, "build", "-maxcpucount:1", MewCommand=command)

    def stamps():
        return {path: path.stat().st_mtime_ns for path in project.folder.glob("*/obj/Debug/net10.0/*.dll")}

    project.write({"All.slnx": "<Solution />"})
    assert dotnet(project.folder, "sln", "add", "App", "Shapes/Shapes.mewproj").returncode == 0
    assert "Shapes.mewproj" in (project.folder / "All.slnx").read_text()
    first = build()
    assert first.returncode == 0 and " 0 Warning(s)" in first.stdout, first.stdout
    assert dotnet(project.folder, "App/bin/Debug/net10.0/App.dll").stdout == "Hello, m2!\n"
    assert mewc.check("Shapes") == []
    before = stamps()
    assert build().returncode == 0 and stamps() == before and len(before) == 4

    project.write({"Shapes/lib.mew": shapes.replace("Metre", "Meter")})
    failed = build()
    assert failed.returncode == 1 and re.search(r"lib\.mew\(5,69,5,74\): error MEW\d+: .*Meter", failed.stdout)


@pytest.mark.thorough
def test_a_package_depends_on_what_the_library_references(project):
    write_package(project.folder / "feed", "Acme.Empty", "1.0.0", {"lib/net8.0/de/Acme.resources.dll": ""})
    references = '#reference "nuget:acme.empty@1.0.0"\n#reference "framework:Microsoft.AspNetCore.App"'
    project.write({"lib.mew": LIBRARY + references, "nuget.config": nuget_config("feed")})
    with zipfile.ZipFile(project.output("pack", env=own_home(project.folder)).strip()) as package:
        nuspec = package.read("Lib.nuspec").decode()
        assert not [name for name in package.namelist() if "Acme" in name]
    assert '<dependency id="Acme.Empty" version="1.0.0" />' in nuspec
    assert '<frameworkReference name="Microsoft.AspNetCore.App" />' in nuspec


def test_packing_twice_gives_the_same_package(project):
    project.write({"lib.mew": '#name "Lib"\n#version "2.0.0-beta.1+f3a9"', "README.md": "About it"})
    assert project.output("pack", "-o", "a").endswith("Lib.2.0.0-beta.1.nupkg\n")
    project.output("pack", "-o", "b")
    first, second = sorted(project.folder.glob("?/*.nupkg"))
    assert first.read_bytes() == second.read_bytes()
    assert zipfile.ZipFile(first).read("README.md") == b"About it"


@pytest.mark.parametrize(
    ("files", "command", "status", "words"),
    [
        ({"lib.mew": '#name "Lib"'}, "pack -o out", 1, 'add `#version "0.1.0"` to lib.mew'),
        ({"lib.mew": '#name "a b"\n#version "1.0.0"'}, "pack -o out", 1, "cannot be the name of a package"),
        ({"lib.mew": LIBRARY}, "pack --tool -o out", 1, "--tool is for a program"),
        ({"main.mew": LIBRARY}, "pack -o out", 1, "add --tool"),
        ({"lib.mew": LIBRARY}, "publish -o out", 1, "is a library"),
        ({"main.mew": "oops"}, "publish -o out", 1, "MEW"),
        ({}, "publish", 2, "-o DIR"),
        ({}, "publish -o out --for osx-x64", 2, "is not a platform"),
        ({}, "new out --msbuild", 2, "needs --lib"),
    ],
)
def test_what_cannot_be_shipped_says_why(project, files, command, status, words):
    ended = project.write(files).mew(*command.split())
    assert ended.returncode == status and words in ended.stderr
    assert not os.path.exists("out")


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ('#name "x.ni"', 1607),
        ('#name "x.NI"', 1607),
        *[(f'#version "{text}"', 1635) for text in ("1.2", "1.2.3.4", "01.2.3", "1.2.65535", "1.2.3-", "1.2.3-01", "")],
        ('#version "1.0.0"\n#version "1.0.0"', 1602),
        ('#reference "project:None.mewproj"', 1605),
    ],
)
def test_directives_that_are_refused(project, source, code):
    project.write(source)
    assert [problem.code for problem in mewc.check()] == [code]


def test_a_version_reaches_the_assembly_in_its_three_forms(project):
    project.write("""#version "1.2.3-beta+7"
        use System.Reflection;
        let own = Assembly::GetEntryAssembly();
        println(own.GetName().Version.ToString());
        println(own.GetCustomAttribute<AssemblyFileVersionAttribute>().Version);
        println(own.GetCustomAttribute<AssemblyInformationalVersionAttribute>().InformationalVersion);""")
    assert mewc.run().stdout.split() == ["1.2.3.0", "1.2.3.0", "1.2.3-beta+7"]


def test_a_file_named_as_a_precompiled_image_runs(project):
    assert project.write({"x.ni.mew": 'println("ran");'}).output("x.ni.mew") == "ran\n"

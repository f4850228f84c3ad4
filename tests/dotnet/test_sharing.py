"""A Mew program shares its standard streams and its process with .NET code, and a Mew library with its host."""

import subprocess

import pytest

import mewc
from harness.platforms import needs_posix
from harness.sdk import csharp_host

MANY = 'for n in 0..100 { println($"{n}"); }\n'
MANY_LINES = "".join(f"{n}\n" for n in range(100))


def test_output_keeps_its_order_with_any_writer_of_dotnets(project):
    project.write(f"""
        use System;
        use System.Text.Json;
        use System.Threading.Tasks;
        let json = Utf8JsonWriter::new(Console::OpenStandardOutput());
        {MANY}
        json.WriteStringValue("json");
        json.Flush();
        println(" Mew");
        let action: fn() = || println("thread");
        Task::Run(action).Wait();
        println("last");
        Environment::ExitCode = 7;
    """)
    ended = mewc.run()
    assert (ended.returncode, ended.stdout) == (7, MANY_LINES + '"json" Mew\nthread\nlast\n'), ended.stderr


def test_read_line_and_the_console_take_turns(project):
    project.write("""
        use System;
        println($"{read_line()} {Console::ReadLine()} {Console::ReadLine()} {read_line()}");
        println($"{Console::Read()} {Console::In.Peek()} {Console::Read()} {Console::Read()} {read_line()}");
        println($"{Console::In.ReadToEnd()} {read_line()} {Console::ReadLine() == null}");
    """)
    ended = mewc.run(input="\ufeffone\ntwo\rthree\r\nfour\né😀five\nsix")
    assert ended.stdout == "some(one) two three some(four)\n233 55357 55357 56832 some(five)\nsix none true\n"


@needs_posix("SIGTERM")
def test_a_program_carries_on_after_a_signal_that_it_cancels(project):
    project.write(f"""
        use System.Runtime.InteropServices;
        let mut has_come = false;
        let handler = PosixSignalRegistration::Create(PosixSignal::SIGTERM, |signal| {{
            signal.Cancel = true;
            has_come = true;
        }});
        {MANY}
        std.process.shell("sh", "-c", $"kill {{System.Environment::ProcessId}}").unwrap();
        while !has_come {{ std.time.sleep_ms(10); }}
        {MANY}
        handler.Dispose();
    """)
    ended = mewc.run(timeout=60)
    assert (ended.returncode, ended.stdout) == (0, MANY_LINES * 2)


LIBRARY = """
#name "Talk"
namespace talk;
pub fn say(n: i32) { println($"line {n}"); }
pub fn ask() -> string { return read_line().unwrap_or("nothing"); }
pub fn down(n: i32) -> i32 { return down(n + 1) + 1; }
"""
HOST = """
using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

var real = Console.Out;
var caught = new StringWriter();
Console.SetOut(caught);
Console.SetIn(new StringReader("given"));
Parallel.For(0, 2000, talk.Functions.say);
Console.SetOut(real);
var lines = caught.ToString().Split('\\n');
Console.Error.Write($"{lines.Distinct().Count(line => line.StartsWith("line "))} {talk.Functions.ask()} ");
try { talk.Functions.down(0); } catch (InvalidOperationException error) { Console.Error.Write(error.Message); }
for (int n = 0; n < 20000; n++) talk.Functions.say(n);
Console.Error.Write(" alive");
"""


def test_a_library_uses_its_hosts_console_and_never_ends_it(project):
    project.write({"lib.mew": LIBRARY, "host.cs": HOST})
    mewc.build(output="out")
    command = csharp_host(project.folder / "out", "host.cs")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as host:
        assert host.stdout.readline() == b"line 0\n"
        host.stdout.close()
        assert (host.stderr.read(), host.wait(60)) == (b"2000 given Stack overflow alive", 0)


@pytest.mark.parametrize("name", ["Mew.Runtime", "Mew.Std"])
def test_our_assemblies_import_no_native_function(project, name):
    import dnfile

    project.write('println("x");')
    mewc.build(output="out")
    tables = dnfile.dnPE(data=(project.folder / f"out/{name}.dll").read_bytes()).net.mdtables
    assert tables.MethodDef and not tables.ImplMap

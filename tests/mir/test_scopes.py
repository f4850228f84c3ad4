"""What `defer` and `try` cost, and the ways into a region that no program of today takes."""

import subprocess

import pytest

import mewc
from harness.stages import compile_file
from mewc.cil.assembly import write_assembly
from mewc.driver.stack import run_stages
from mewc.mir.builder import compare, integer
from mewc.mir.nodes import Branch, Read
from mewc.symbols.operators import Binary

DEFERS = 'pub fn f(n: i32) { defer println("deferred"); assert(n > 0, "failed"); }\n'


def many_exits(count):
    steps = "".join(f"defer g({n}); if n == {n} {{ return {n}; }} if n < {n} {{ continue; }}\n" for n in range(count))
    return f"for i in 0..n {{ {steps} }}"


def nested_blocks(count):
    return "".join(f"{{ defer g({n}); if n == {n} {{ return {n}; }}\n" for n in range(count)) + "}" * count


def nested_in_deferred_code(count):
    return "defer { g(n); " * count + "}" * count


@pytest.mark.parametrize(("shape", "growth"), [(many_exits, 2.2), (nested_blocks, 2.2), (nested_in_deferred_code, 4.2)])
def test_code_grows_slowly(project, shape, growth):
    sizes = []
    for count in (10, 20):
        project.write(f"fn g(n: i32) {{ }}\nfn f(n: i32) -> i32 {{ {shape(count)} return 0; }}\nlet _ = try f(1);")
        sizes.append(mewc.emit("il", project.folder, function="f", debug=True, verify=True).count("IL_"))
    assert sizes[1] < growth * sizes[0]


def test_only_code_that_may_be_caught_has_cleanups(project):
    assert ".try" not in mewc.emit("il", project.write(DEFERS + "f(0);").folder, function="f")
    assert ".try" in mewc.emit("il", project.write(DEFERS + "let _ = try f(0);").folder, function="f")


def test_a_failure_unwinds_between_a_program_and_a_library(project):
    library = f'#name "guard"\n{DEFERS}pub fn guard(action: fn()) {{ println($"{{(try action()).is_ok()}}"); }}'
    main = '#reference "local:guard"\nguard(|| { defer println("outer"); f(0); });\nf(0);'
    ended = mewc.run(project.write({"guard/lib.mew": library, "main.mew": main}).folder)
    assert (ended.stdout, ended.returncode) == ("deferred\nouter\nfalse\n", 1)


def test_a_function_named_try_is_still_called(project):
    project.write({"other.mew": "pub fn try(n: i32) -> i32 { return n; }", "main.mew": '#load "other.mew"\ntry (1);'})
    assert 2603 in [problem.code for problem in mewc.check(project.folder)]
    assert project.write('#load "other.mew"\nprint($"{try(1)}");').output("run", "--target", "mir") == "1"
    assert project.write('fn try() { print("2"); }\ntry ();').output("run", "--target", "mir") == "2"


def test_a_region_can_be_entered_in_the_middle(project):
    """As a state machine would, when it resumes."""
    project.write("""
        fn f(n: i32) {
            defer print("c");
            print("1");
            if n < 9 { defer print("b"); print("2"); if n < 9 { panic("3"); } }
        }
        for n in 0..2 { let _ = try f(n); print(" "); }
    """)
    built = mewc.build(project.folder, debug=True)

    def rewired():
        compilation = compile_file(project.folder / "main.mew", debug=True, target="dotnet")
        body = compilation.mir.body(next(each for each in compilation.library.functions if each.name == "f"))
        entry, innermost = body.blocks[0], [block for block in body.blocks if block.role == "then"][-1]
        is_first = compare(0, Binary.EQUAL, Read(0, body.parameters[0]), integer(0, 0))
        entry.terminator = Branch(0, is_first, entry.terminator.target, innermost)
        return write_assembly(compilation.lower(), compilation.library)

    built.path.write_bytes(run_stages(rewired).dll)
    assert subprocess.run(built.command(), capture_output=True, text=True).stdout == "12bc bc "

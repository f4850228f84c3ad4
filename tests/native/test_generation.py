"""The C that the native back end prints."""

import re

import pytest

import mewc
from harness.platforms import needs_posix
from harness.projects import ROOT
from harness.routes import ROUTES
from harness.stages import compile_text
from mewc.closed.closing import close
from mewc.closed.names import Scope
from mewc.native.names import variable_name
from mewc.native.parts import print_parts

NATIVE_ROUTES = ["native", "ubsan", "clang"]


def run(project, route, start="main.mew"):
    return ROUTES[route].run(project.folder / start, project.folder / "out")


def test_expressions_and_loops_are_rebuilt(project):
    project.write("""
        pub fn steps(mut n: i32, limit: i32) -> i32 {
            let mut count = 0;
            while n < limit {
                if n % 2 == 0 { n = (n + count) * 3 - 1; } else { n += 1; }
                count += 1;
            }
            return count;
        }
        println($"{steps(args().count, 100)}");
    """)
    text = re.sub(r"#line.*\n", "", project.output("emit", "c", "--debug", "--function", "steps"))
    assert "while (n < limit) {" in text
    assert "n = (n + count) * 3 - 1;" in text
    assert "} else {" in text
    assert "goto" not in text


def test_only_what_is_reached_is_printed(project):
    project.write("""
        fn pick<T>(a: T, b: T, first: bool) -> T { return if first { a } else { b }; }
        fn unused() {}
        println($"{pick(1, 2, true)} {pick("a", "b", false)} {pick(3, 4, false)}");
    """)
    text = project.output("emit", "c", "--debug")
    assert sorted(re.findall(r"(fn_pick\w*)\(.*\{", text)) == ["fn_pick_i32", "fn_pick_string"]
    assert "unused" not in text


C_WORDS = """auto char default do double enum extern float goto inline long register restrict short signed sizeof struct
    switch typedef unsigned volatile asm typeof bool main errno linux unix NULL INT32_MAX size_t int32_t _Bool __LINE__
    mew_own mew_place mew_string MEW_TEXT fn_main t1 v0 v_int base unused p0 S é ǅ 変数 memcpy sqrt offsetof""".split()


@pytest.mark.parametrize("route", NATIVE_ROUTES)
def test_no_name_collides_with_c(project, route):
    words = [word for word in C_WORDS if word not in ("char", "float", "bool")]
    source = [f"type {word} {{ pub field {word}: i32; }}" for word in words]
    source += [f"[struct] type Wide {{ {' '.join(f'pub field {word}: i32 = 1;' for word in C_WORDS[-12:])} }}"]
    source += [f"type Calls {{ {' '.join(f'pub static fn {w}({w}: i32) -> i32 {{ return {w}; }}' for w in C_WORDS)} }}"]
    source += ["fn first(wide: Wide) -> Wide { return wide; }", "let mut total = first(new Wide {}).S;"]
    source += [f"total += new {word} {{ {word}: 1 }}.{word};" for word in words]
    source += [f"let mut {word} = args().count + 1; total += Calls::{word}({word});" for word in C_WORDS]
    project.write("\n".join([*source, 'println($"{total}");']))
    ended = run(project, route)
    assert (ended.stdout, ended.stderr) == (f"{1 + len(words) + len(C_WORDS)}\n", "")


def test_a_type_may_be_named_as_the_printers_own_constants_are(tmp_path):
    source = """
        type Shared<T> { pub field value: T; }
        let all = new Shared<i32>[args().count];
        println($"{all[0].value}");
    """
    compilation = compile_text(tmp_path, source, debug=True)
    parts = print_parts(close(compilation.lower(), compilation.library))
    assert "\ntypedef struct Shared_i32_t Shared_i32_t;\n" in "".join(parts.values())


def test_a_numbered_name_is_not_given_twice():
    scope = Scope()
    names = [scope.claim(variable_name(name)) for name in ["a", "a_2", "a", "a", "a_3", "v_int", "int"]]
    assert len(set(names)) == len(names)


@needs_posix("the native target")
@pytest.mark.parametrize("route", NATIVE_ROUTES)
def test_no_text_breaks_out_of_c(project, route):
    start = 'odd "??= */ é%s\\/m"??!.mew'
    project.write({start: r"""
        let texts = new string[] { "*/", "/*", "??/", "???=", "\\", "\"", "%s%n%",
            "a\0b", "\u00011", "\u202e", "\n#error" };
        for text in texts { print($"{text}|"); }
        print($"??/{texts.count}%d\0{'\''}{'\\'}");
        panic("\"*/");
    """})  # fmt: skip
    ended = run(project, route, start)
    assert ended.stdout == "*/|/*|??/|???=|\\|\"|%s%n%|a\0b|\x011|\u202e|\n#error|??/11%d\0'\\"
    assert ended.stderr == 'Unhandled error: "*/\n  at m"??!.mew:6\n'


@pytest.mark.parametrize(
    "source",
    [
        """type A<T> {} type B<T> {}
           fn grow<T>(n: i32) { if n > 0 { grow<A<T>>(n - 1); grow<B<T>>(n - 1); } }
           grow<i32>(2);""",
        """type Pair<A, B> {}
           fn grow<T>(n: i32) -> any { return if n > 0 { grow<Pair<T, T>>(n - 1) } else { new T[0] }; }
           println($"{(grow<i32>(2) as i32[]).count}");""",
        """interface Wrap { fn wrap() -> Wrap; }
           type Box<T> {}
           impl Wrap for Box<T> { fn wrap() -> Wrap { return new Box<Box<T>> {}; } }
           fn twice(inner: Wrap) { inner.wrap().wrap(); }
           twice(new Box<i32> {});""",
    ],
    ids=["two ways", "doubling", "through an interface"],
)
def test_endless_expansion_is_one_error(project, source):
    ended = project.write(source).mew("compile", "--target", "native", "--debug")
    assert ended.returncode == 1
    assert re.findall(r"MEW\d+", ended.stderr) == ["MEW3650"]
    assert "main.mew:" in ended.stderr


def test_a_type_that_could_grow_is_fine_while_it_does_not(project):
    project.write("""
        type Nest<T> { pub field value: T; pub field next: Nest<T[]>; }
        println($"{new Nest<i32> { value: 4, next: null }.value}");
    """)
    assert run(project, "native").stdout == "4\n"


@pytest.mark.parametrize("route", ["native", "ubsan"])
def test_a_huge_function_is_cut_into_parts(project, route):
    rounds = "".join(f"if total % 7 == {n % 7} {{ total += {n}; }} else {{ total -= round; }}\n" for n in range(900))
    project.write(f"""
        fn huge(mut total: i32, rounds: i32) -> i32 {{
            for round in 0..rounds {{ {rounds} if round == 4 {{ return total; }} }}
            return -1;
        }}
        println($"{{huge(3, 9)}} {{huge(3, 2)}}");
    """)
    total = 3
    for round in range(5):
        for n in range(900):
            total += n if total % 7 == n % 7 else -round
    assert "fn_huge_part_2" in mewc.emit("c", project.folder)
    assert run(project, route).stdout == f"{total} -1\n"


def test_constant_elements_become_a_table(project):
    strings = ", ".join("args()[0]" if n == 50 else f'"s{n}"' for n in range(100))
    options = ", ".join(f".some({n})" if n % 2 else ".none" for n in range(20))
    project.write(f"""
        let strings = new string[] {{ {strings} }};
        let options = new Option<i32>[] {{ {options} }};
        println($"{{strings[49]}} {{strings[50]}} {{strings[99]}} {{options[18]}} {{options[19]}}");
    """)
    assert '= MEW_TEXT("s' not in mewc.emit("c", project.folder)
    for route in NATIVE_ROUTES:
        ended = ROUTES[route].run(project.folder / "main.mew", project.folder / "out", ["x"])
        assert ended.stdout == "s49 x s99 none some(19)\n"


def test_every_intrinsic_is_supplied():
    declared = set(re.findall(r"external fn (\w+)\(", (ROOT / "std/intrinsics.mew").read_text()))
    supplied = set(re.findall(r"mew_(\w+)", (ROOT / "runtime/c/intrinsics.h").read_text()))
    replaced = {"buffer_new_lasting", "buffer_finish", "buffer_append_finished", "write_finished"}
    assert declared - supplied == replaced  # See closed/calls.py.


def test_structs_are_spread_and_rare_functions_are_called_by_name(project):
    project.write("""
        union Term { number(i64), name(string), pair(Term[]) }
        type Rule { pub field weigh: fn(i64, string) -> i64; }
        fn weight(term: Term, rule: Rule) -> i64 {
            return match term {
                .number(n) => rule.weigh(n, "") + rule.weigh(n, "a") + rule.weigh(n, "ab") / n,
                .name(name) => rule.weigh(0, name) + rule.weigh(1, name) + rule.weigh(2, name),
                .pair(parts) => weight(parts[0], rule) * 100 + weight(parts[1], rule),
            };
        }
        let rule = new Rule { weigh: |n, text| n + text.length() };
        println($"{weight(.pair(new Term[] { .number(2), .name("abc") }), rule)}");
    """)
    text = project.output("emit", "c")
    assert re.search(r"Spread_weight\(int32_t term_tag_in, int64_t \w+, mew_string \w+, ", text)
    assert re.search(r"return fn_\w+\(f\.captures, p0, p1\);", text)
    assert project.output("run", "--target", "native") == "712\n"

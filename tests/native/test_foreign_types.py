"""Pointers, structs, `out`, callbacks and variadic calls, against libraries that the C compiler builds."""

import random

import pytest

from harness.objects import run_with_c, thoroughly
from harness.platforms import needs_posix

TARGETS = ["dotnet", "x64", *thoroughly("native", "llvm", "mir")]
pytestmark = [needs_posix("a C compiler"), pytest.mark.parametrize("target", TARGETS)]

LIBRARY = r"""
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { bool is_set; double weight; int16_t tag; } item;

/* Its address ends in a zero byte, so AL is 0 where a caller jumps through RAX. */
__attribute__((aligned(256))) double first(int count, ...) {
    va_list rest;
    va_start(rest, count);
    double value = va_arg(rest, double);
    va_end(rest);
    return value;
}
int apply(int n, ...) {
    va_list rest;
    va_start(rest, n);
    item given = va_arg(rest, item);
    n = va_arg(rest, int (*)(int))(n + given.tag);
    va_end(rest);
    return n;
}
int count_words(char **words) { int n = 0; while (words[n]) n++; return n; }
char *word(char **words, int n) { return words[n]; }
void mark(item *items, int n) { items[n].is_set = true; items[n].tag = -7; }
void flip(bool *flags) { flags[1] = !flags[1]; }
void count_up(int *items, int *n, void (*f)(void)) { for (*n = 0; *n < 5; ++*n) { items[1] = items[0] + *n; f(); } }
item heavy(void) { return (item){true, 9.5, 3}; }
static int (*kept)(int);
void keep(int (*f)(int)) { kept = f; }
int use_kept(int n) { return kept ? kept(n) : -1; }
int both(int (*f)(int), int (*g)(int)) { return f(1) * 100 + g(2) + f(0) * 10000; }
float wide(float (*f)(int8_t, double, int64_t, float, bool, uint16_t, int, int)) {
    return f(-1, 0.5, 2, 4, true, 8, 16, 32);
}
void around(void (*f)(void)) { printf("a"); f(); printf("c"); }
void names(char *(*f)(const char *)) {
    char *a = f("é"), *b = f("\xff"), *none = f(0);
    printf("%s %s %d\n", a, b, !none);
    free(a);
    free(b);
}
static char *noted;
int hidden(char *text, void (*f)(void)) { noted = text; text = 0; f(); return noted[0] + noted[99]; }

typedef struct { pthread_t thread; int (*f)(int); int rounds, sum; } job;
static void *work(void *given) {
    job *self = given;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, 0);
    for (int n = 0; n < self->rounds; n++) self->sum += self->f(n);
    return 0;
}
int elsewhere(int threads, int rounds, int (*f)(int)) {
    job jobs[threads];
    int sum = 0;
    for (int n = 0; n < threads; n++) {
        jobs[n] = (job){.f = f, .rounds = rounds};
        pthread_create(&jobs[n].thread, 0, work, &jobs[n]);
    }
    for (int n = 0; n < threads; n++) sum += (pthread_join(jobs[n].thread, 0), jobs[n].sum);
    return sum;
}
"""

DECLARATIONS = """
use std.collections;
use std.ffi;
[struct] type Item { pub field is_set: bool; pub field weight: f64; pub field tag: i16; }
[struct] type Quotient { pub field _fields_: i32; pub field _pack_: i32; }
[ffi("helper")] static external fn first(count: i32, x: f64) -> f64;
[ffi("helper")] static external fn apply(n: i32, rest: ...any) -> i32;
[ffi("helper")] static external fn count_words(words: string[]) -> i32;
[ffi("helper")] static external fn word(words: string[], n: i32) -> string;
[ffi("helper")] static external fn mark(items: Item[], n: i32);
[ffi("helper")] [host("mark")] static external fn mark_one(out item: Item, n: i32);
[ffi("helper")] static external fn flip(flags: bool[]);
[ffi("helper")] static external fn count_up(items: i32[], out n: i32, f: fn());
[ffi("helper")] static external fn heavy() -> Item;
[ffi("helper")] static external fn keep(f: fn(i32) -> i32);
[ffi("helper")] static external fn use_kept(n: i32) -> i32;
[ffi("helper")] static external fn both(f: fn(i32) -> i32, g: fn(i32) -> i32) -> i32;
[ffi("helper")] static external fn wide(f: fn(i8, f64, i64, f32, bool, u16, i32, i32) -> f32) -> f32;
[ffi("helper")] static external fn around(f: fn());
[ffi("helper")] static external fn names(f: fn(string) -> string);
[ffi("helper")] static external fn hidden(text: string, f: fn()) -> i32;
[ffi("helper")] static external fn elsewhere(threads: i32, rounds: i32, f: fn(i32) -> i32) -> i32;
[ffi("c")] static external fn printf(format: string, rest: ...any) -> i32;
[ffi("c")] static external fn strchr(text: string, wanted: i32) -> string;
[ffi("c")] static external fn calloc(count: u64, size: u64) -> Pointer;
[ffi("c")] static external fn div(a: i32, b: i32) -> Quotient;
[ffi("c")] static external fn free(memory: Pointer);
[ffi("c")] static external fn qsort(items: i32[], count: u64, size: u64, order: fn(Pointer, Pointer) -> i32);
[ffi("m")] static external fn frexp(x: f64, out exponent: i32) -> f64;
"""


def run(project, target, program, library=LIBRARY):
    return run_with_c(project, target, program, library)


def test_each_kind_of_argument_crosses(project, target):
    program = r"""
    let (half, small): (f32, i8) = (0.5, -3);
    printf("%.1f %.1f %d %d %c %s %lld|", 2.5, half, small, small < 0, 'x', "é", 10000000000);
    printf("none|");
    printf("%d %.1f|", if small < 0 { small } else { 1 }, match small { 0 => 1.5, _ => half });
    println($"{first(1, 2.5)} {div(7, 4)._pack_}");
    let words = new string[] { "one", "twö" };
    println($"{count_words(words)} {word(words, 1)} {word(words, 2) == null} {strchr("a=b", 61)}");

    let memory = calloc(4, 8);
    memory.write_u16(0x6968);
    memory.offset(8).write_f64(1.5);
    memory.offset(16).write_pointer(memory);
    println($"{memory.text()} {memory.offset(8).read_f64()} {memory.offset(16).read_pointer() == memory}");
    println($"{memory == Pointer::zero()} {Pointer::zero().text() == null} {memory.read_i8()}");
    free(memory);

    let mut exponent = 0;
    let items = new Item[2];
    let flags = new bool[3];
    let mut one = heavy();
    heavy();
    mark(items, 1);
    mark_one(out one, 0);
    flip(flags);
    println($"{frexp(48.0, out exponent)} {exponent} {items[1].is_set} {items[1].tag} {one.weight} {one.tag} {flags}");

    let numbers = new i32[] { 3, 1, 2 };
    let mut spent = 0;
    qsort(numbers, 3, 4, |a, b| {
        for _ in 0..GARBAGE { spent += new u8[100000].count / 100000; }
        return a.read_i32() - b.read_i32();
    });
    println($"{numbers} {spent > 0}");
    let lent = new i32[2];
    count_up(lent, out spent, || { print($"{lent[1]} "); lent[0] += 10; spent += 1; });
    println($"{lent} {spent}");
    keep(null);
    print($"{use_kept(0)} ");
    keep(|n| n * 2);
    let step = numbers[0];
    let nested = both(|n| n + step + both(|m| m - step, |m| step - 1), |n| n * 3 * step);
    println($"{nested} {use_kept(21)}");
    println($"{wide(|a, b, c, d, e, f, g, h| (a + c + f + g + h + step) as f32 + d + if e { b as f32 } else { 0.0 })}");
    around(|| { print("b"); });
    println("d");
    names(|text| if text == null { text } else { $"<{text}>" });
    let letters = hidden("a".repeat(100), || { for _ in 0..GARBAGE * 100 { spent += "b".repeat(101).length(); } });
    println($"{letters} {apply(1, heavy(), |n: i32| n * 10 + step)}");
    """
    ended = run(project, target, DECLARATIONS + program.replace("GARBAGE", "2" if target == "mir" else "600"))
    assert ended.stdout.splitlines() == [
        "2.5 0.5 -3 1 x é 10000000000|none|-3 0.5|2.5 3",
        "2 twö true =b",
        "hi 1.5 true",
        "false true 104",
        "0.75 6 true -7 9.5 -7 [false, true, false]",
        "[1, 2, 3] true",
        "0 12 24 [30, 24] 6",
        f"-1 {(2 - 10000) * 100 + 6 + (1 - 10000) * 10000} 42",
        "62.5",
        "abcd",
        "<é> <\ufffd> 1",
        "194 41",
    ], ended.stderr


def test_a_failure_in_a_callback_ends_the_program(project, target):
    ended = run(project, target, DECLARATIONS + 'around(|| { print("b"); panic("inside"); }); print("after");')
    assert ended.returncode == 1 and ended.stdout.startswith("ab") and "after" not in ended.stdout
    assert ended.stderr.startswith("Unhandled error: inside\n")


@pytest.mark.thorough
def test_threads_of_c_call_back_at_once(project, target):
    program = """
    let step = use_kept(0) + 2;
    let mut total = 0;
    for _ in 0..3 {
        total += elsewhere(4, ROUNDS, |n| {
            let texts = List<string>::new();
            for i in 0..100 { texts.add($"{i} of {n}"); }
            let waste = new u8[20000];
            if n == 0 { println("begun"); }
            return both(|m| 0, |m| m * step) + if texts[99] == $"99 of {n}" { waste.count / 20000 } else { 0 };
        });
    }
    println($"{total}");
    """
    rounds = {"mir": 2, "dotnet": 50}.get(target, 500)
    ended = run(project, target, DECLARATIONS + program.replace("ROUNDS", str(rounds)))
    assert ended.stdout.split() == ["begun"] * 12 + [str(3 * 12 * rounds)], ended.stderr


@pytest.mark.thorough
def test_endless_recursion_on_a_thread_of_c_is_a_failure(project, target):
    program = 'fn down(n: i32) -> i32 { return down(n + 1) ^ n; } elsewhere(1, 1, |n| { print("a"); return down(n); });'
    ended = run(project, target, DECLARATIONS + program)
    assert (ended.returncode, ended.stdout) == (1, "a") and ended.stderr.startswith("Unhandled error: Stack overflow")


SCALARS = {"f32": "float", "f64": "double", "bool": "bool"}
SCALARS |= {f"{sign[:1] or 'i'}{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)}


class Signatures:
    """Functions of C and of Mew that print all that they are given and return a constant. The other calls each."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.structs = {}
        self.c = ["#include <stdbool.h>", "#include <stdint.h>", "#include <stdio.h>"]
        self.mew, self.expected = [], []
        for index in range(16):
            self.add_struct(f"S{index}")
        for index in range(40):
            self.add_function(f"f{index}")
        for index in range(24):
            self.add_callback(f"g{index}")

    def pick(self, struct_share):
        if self.structs and self.random.random() < struct_share:
            return self.random.choice(list(self.structs))
        return self.random.choice([*SCALARS, *["f32", "f64"] * 4])

    def add_struct(self, name):
        fields = self.structs[name] = [self.pick(0.1) for _ in range(self.random.choice([1, 2, 2, 2, 3, 4, 8]))]
        in_c = "".join(f"{SCALARS.get(type, type)} m{n}; " for n, type in enumerate(fields))
        in_mew = "".join(f"pub field m{n}: {type}; " for n, type in enumerate(fields))
        self.c.append(f"typedef struct {{ {in_c}}} {name};")
        self.mew.append(f"[struct] type {name} {{ {in_mew}}}")

    def value(self, type, path):
        """In Mew and in C, and then each scalar in it as its path and its number."""
        if type == "bool":
            number = self.random.randrange(2)
            return str(bool(number)).lower(), str(number), [(path, type, number)]
        if type in SCALARS:
            number = self.random.randrange(0 if type[0] == "u" else -120, 120)
            return str(number), str(number), [(path, type, number)]
        parts = [self.value(field, f"{path}.m{n}") for n, field in enumerate(self.structs[type])]
        in_mew = ", ".join(f"m{n}: {part[0]}" for n, part in enumerate(parts))
        in_c = ", ".join(part[1] for part in parts)
        return f"new {type} {{ {in_mew} }}", f"({type}){{{in_c}}}", [leaf for part in parts for leaf in part[2]]

    def add_function(self, name):
        types, result = [self.pick(0.5) for _ in range(self.random.randrange(1, 18))], self.pick(0.8)
        arguments = [self.value(type, f"p{n}") for n, type in enumerate(types)]
        given = [leaf for argument in arguments for leaf in argument[2]]
        _, returned, taken = self.value(result, f"r{name}")
        in_c = ", ".join(f"{SCALARS.get(type, type)} p{n}" for n, type in enumerate(types))
        self.c.append(f"{SCALARS.get(result, result)} {name}({in_c}) {{ {printfs(given)}return {returned}; }}")
        in_mew = ", ".join(f"p{n}: {type}" for n, type in enumerate(types))
        self.mew.append(f'[ffi("helper")] static external fn {name}({in_mew}) -> {result};')
        self.mew.append(f"let r{name} = {name}({', '.join(argument[0] for argument in arguments)});")
        self.mew.append(f'println($"{holes(taken)}");')
        self.expected.append(" ".join(as_c_prints(given) + as_mew_prints(taken)))

    def add_callback(self, name):
        types, result = [self.pick(0.4) for _ in range(self.random.randrange(1, 17))], self.pick(0.8)
        arguments = [self.value(type, f"p{n}") for n, type in enumerate(types)]
        given = [leaf for argument in arguments for leaf in argument[2]]
        returned, _, taken = self.value(result, "r")
        c_result, in_c = SCALARS.get(result, result), ", ".join(SCALARS.get(type, type) for type in types)
        call = f"{c_result} r = f({', '.join(argument[1] for argument in arguments)});"
        self.c.append(f'void {name}({c_result} (*f)({in_c})) {{ {call} {printfs(taken)}puts("."); }}')
        self.mew.append(f'[ffi("helper")] static external fn {name}(f: fn({", ".join(types)}) -> {result});')
        names = ", ".join(f"p{n}" for n in range(len(types)))
        self.mew.append(f'{name}(|{names}| {{ print($"{holes(given)} "); return {returned}; }});')
        self.expected.append(" ".join([*as_mew_prints(given), *as_c_prints(taken), "."]))


def printfs(leaves):
    return "".join(f'printf("%g ", (double){path}); ' for path, _, _ in leaves)


def holes(leaves):
    return " ".join(f"{{{path}}}" for path, _, _ in leaves)


def as_c_prints(leaves):
    return [str(number) for _, _, number in leaves]


def as_mew_prints(leaves):
    return [str(bool(number)).lower() if type == "bool" else str(number) for _, type, number in leaves]


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.thorough)])
def test_generated_signatures(project, target, seed):
    made = Signatures(seed)
    ended = run(project, target, "\n".join(made.mew), "\n".join(made.c))
    assert ended.stdout.splitlines() == made.expected, ended.stderr

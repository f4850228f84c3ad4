"""`[ffi]` on every target, against libc, libm and a library built here."""

import pytest

from harness.objects import run_with_c, thoroughly

pytestmark = pytest.mark.parametrize("target", ["dotnet", "native", "mir", *thoroughly("x64", "llvm")])

LIBRARY = r"""
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

double mixed(int8_t a, uint16_t b, float c, int64_t d, double e, uint64_t f) { return e + a + b + c + d + (f >> 60); }
int8_t negative(void) { return -5; }
uint64_t greatest(void) { return UINT64_MAX; }
float half(float x) { return x / 2; }
bool flip(bool x) { return !x; }
uint8_t two(void) { return 2; }
int32_t size(const char *text) { return text ? (int32_t)strlen(text) : -1; }
bool is_null(const int32_t *items) { return !items; }
void squares(int32_t *items, int32_t count) { for (int32_t i = 0; i < count; i++) items[i] = i * i; }
void greet(const char *name) { printf("hello %s", name); }
"""

DECLARATIONS = """
type C {
    [ffi("helper")] pub static external fn mixed(a: i8, b: u16, c: f32, d: i64, e: f64, f: u64) -> f64;
    [ffi("helper")] pub static external fn negative() -> i8;
    [ffi("helper")] pub static external fn greatest() -> u64;
    [ffi("helper")] pub static external fn half(x: f32) -> f32;
    [ffi("helper")] pub static external fn flip(x: bool) -> bool;
    [ffi("helper")] pub static external fn two() -> bool;
    [ffi("helper")] pub static external fn size(text: string) -> i32;
    [ffi("helper")] pub static external fn is_null(items: i32[]) -> bool;
    [ffi("helper")] pub static external fn squares(items: i32[], count: i32);
    [ffi("helper")] pub static external fn greet(name: string);
    [ffi("helper")] pub static external fn absent();
    [ffi("c")] pub static external fn printf(format: string, x: f64) -> i32;
    [ffi("dl")] pub static external fn getpid() -> i32;
    [ffi("broken")] pub static external fn unreadable();
    [ffi("nowhere")] pub static external fn lost();
    [ffi("m")] [host("cbrt")] pub static external fn cube_root(x: f64) -> f64;
    [ffi("c")] pub static external fn strcpy(to: u8[], from: string);
}
"""


def run(project, target, statements):
    return run_with_c(project.write({"out/libbroken.so": "text"}), target, DECLARATIONS + statements, LIBRARY)


def test_values_cross_in_both_directions(project, target):
    ended = run(
        project,
        target,
        """
        println($"{C::mixed(-1, 65535, 0.5, 10000000000, 0.25, C::greatest())} {C::negative()} {C::greatest()}");
        println($"{C::half(0.2)} {C::flip(true)} {C::flip(false)} {C::two() == true} {C::cube_root(64.0)}");
        println($"{C::size("é😀")} {C::size("abcdef".take(2))} {C::size(null)} {C::is_null(null)}");
        let items = new i32[4];
        C::squares(items, 4);
        let bytes = new u8[4];
        C::strcpy(bytes, "é!");
        print($"{items} {bytes} ");
        C::greet("Zoë");
        println(".");
        C::printf("%.1f ", 2.5);
        println($"{C::getpid() > 0}");
        """,
    )
    assert ended.stdout.splitlines() == [
        "10000065549.75 -5 18446744073709551615",
        "0.1 false true true 4",
        "6 2 -1 true",
        "[0, 1, 4, 9] [195, 169, 33, 0] hello Zoë.",
        "2.5 true",
    ], ended.stderr


@pytest.mark.parametrize(
    ("call", "reason"),
    [("lost", "The C library 'nowhere' was not found"), ("absent", "The C library 'helper' has no function 'absent'")],
)
def test_what_is_missing_is_named(project, target, call, reason):
    ended = run(project, target, f'print("before"); C::{call}();')
    assert (ended.returncode, ended.stdout) == (1, "before")
    assert ended.stderr.startswith(f"Unhandled error: {reason}\n")


def test_a_library_that_cannot_be_loaded_says_why(project, target):
    ended = run(project, target, "C::unreadable();")
    assert ended.stderr.startswith("Unhandled error: The C library 'broken' could not be loaded: ")
    assert "libbroken.so" in ended.stderr


def test_endless_recursion_keeps_what_c_wrote(project, target):
    ended = run(project, target, 'fn down(n: i32) -> i32 { return down(n + 1) % (n + 2); } C::greet("all"); down(0);')
    assert (ended.returncode, ended.stdout) == (1, "hello all")
    assert ended.stderr.startswith("Unhandled error: Stack overflow\n")

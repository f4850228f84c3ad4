"""Futures where a test program cannot reach: in tests and tasks, at their failures, and in what they cost."""

import pytest

FAILURES = [
    (
        "async fn f(a: i32[]) {\n await delay(1);\n a[1] = 0;\n}\nf(new i32[1]);\nawait delay(50);",
        "An index was out of range",
        4,
    ),
    (
        "async fn f(a: Future<()>) {\n await a;\n}\nlet a = delay(9);\nlet b = f(a);\na.cancel();\nawait b;",
        "A cancelled future was awaited",
        3,
    ),
    ("delay(1_000_000).cancel();\nawait Channel<i32>::new(1).receive();", "Nothing is left to wait for", 3),
]


@pytest.mark.parametrize("target", ["mir", "dotnet", pytest.param("native", marks=pytest.mark.thorough)])
@pytest.mark.parametrize(("source", "reason", "line"), FAILURES, ids=[reason for _, reason, _ in FAILURES])
def test_a_failure_names_its_line(project, target, source, reason, line):
    ended = project.write(f"use std.futures;\n{source}").mew("run", "--debug", "--target", target)
    assert ended.stderr == f"Unhandled error: {reason}\n  at main.mew:{line}\n"


@pytest.mark.parametrize("target", ["mir", pytest.param("native", marks=pytest.mark.thorough)])
def test_an_optimised_await_keeps_its_line_and_no_cancelled_timer(project, target):
    project.write("""
        use std.futures;
        async fn sleeper() { await delay(1_000_000); }
        async fn stuck(n: i32) -> i32 {
            if n > 1 { Channel<i32>::new(1).receive().wait(); }
            return await (|| { await delay(0); return n; })();
        }
        sleeper().cancel();
        for n in 0..3 { await stuck(n); }
    """)
    errors = project.mew("run", "--target", target).stderr
    assert errors.startswith("Unhandled error: Nothing is left to wait for\n")
    assert target != "mir" or errors.endswith("main.mew:5\n")


def test_tests_await(project):
    project.write("""
        async fn one() -> i32 { await std.futures.delay(1); return 1; }
        [test] fn plain() { assert_eq(await one(), 1); }
        [test] async fn declared() { assert_eq(await one(), 2); }
    """)
    ended = project.mew("test", "--target", "mir")
    assert ended.returncode == 1 and "1 passed" in ended.stdout and "1 failed" in ended.stdout


def test_tasks_await(project):
    project.write({"build.mew": 'task default { await std.futures.delay(1); println("waited"); }'})
    assert "waited" in project.output("build")


def test_a_clause_is_told_to_use_wait(project):
    project.write({"build.mew": "async fn yes() -> bool { return true; }\ntask default when await yes() { }"})
    errors = project.mew("build").stderr
    assert errors.count("Error [") == 1 and "Nothing can `await` here" in errors and ".wait()" in errors


def test_an_await_that_need_not_wait_allocates_nothing(project):
    project.write("""
        async fn sum(finished: Future<i32>, count: i32) -> i64 {
            await std.futures.delay(0);
            let mut total = 0;
            let before = System.GC::GetAllocatedBytesForCurrentThread();
            for i in 0..count { total += await finished + await rarely_slow(i); }
            return System.GC::GetAllocatedBytesForCurrentThread() - before + total;
        }
        async fn rarely_slow(n: i32) -> i32 { if n < 0 { await std.futures.delay(1); } return n % 2; }
        async fn one() -> i32 { return 1; }
        await sum(one(), 1);
        println($"{await sum(one(), 1000)}");
    """)
    assert project.output("run") == "1500\n"


def test_a_span_is_not_held_over_an_await(project):
    project.write("""
        use System;
        async fn early(text: string) { let n = text.AsSpan().Length; await std.futures.delay(n); }
        async fn held(text: string) -> i32 { let span = text.AsSpan(); await early(text); return span.Length; }
    """)
    ended = project.mew("check")
    assert ended.stderr.count("cannot be held over an `await`") == 1 and "main.mew:4" in ended.stderr


@pytest.mark.thorough
def test_the_explorer_shows_a_state_machine(project):
    project.write("async fn pause() { await std.futures.delay(1); }\nawait pause();")
    project.output("explore", "-o", "page")
    assert "pause.resume" in (project.folder / "page/explore.html").read_text(encoding="utf-8")


def test_a_frame_does_not_grow_with_the_count_of_awaits(project):
    def slots(count):
        project.write(f"""async fn sum(next: fn() -> Future<i32>) -> i32 {{
                let mut total = 0; {"total += await next();" * count} return total;
            }}
            println($"{{await sum(|| null)}}");""")
        return project.output("emit", "mir", "--debug").count("captured ")

    assert 0 < slots(4) == slots(12)

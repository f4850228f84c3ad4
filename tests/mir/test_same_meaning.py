"""Random programs made of what the passes rewrite print the same with the passes as without them."""

import os
import random

import pytest

import mewc

PRELUDE = """
use std.collections;
type Ticks { pub mut field at: i32; }
type Clock { pub field end: i32; }
impl Enumerable<i32> for Clock { pub fn iter() -> Enumerator<i32> { print("I"); return new Ticks { at: end }; } }
impl Enumerator<i32> for Ticks {
    pub fn next() -> bool { print("N"); at -= 1; return at > 0; }
    pub fn current() -> i32 { print("C"); return at; }
}
impl Enumerable<T> { pub fn sum_by(f: fn(T) -> i32) -> i32 { return self.map(f).fold(0, |a, b| a + b); } }
[struct]
type Tally {
    pub mut field n: i32;
    pub fn add(f: fn(i32) -> i32) -> i32 { n += f(n) % 5; return n; }
}
type Cell {
    pub mut field n: i32;
    pub field tally: Tally;
    pub field next: Cell;
    pub static fn new(n: i32, next: Cell) -> Cell { return new Cell { next: next, n: n, tally: new Tally { n: 1 } }; }
    pub fn plus(other: Cell) -> Cell { n += 1; return Cell::new(n + other.n, other); }
    pub fn read() -> i32 { return n + tally.add(|v| v + 1); }
}
interface Gauge { fn measure(by: i32) -> i32; }
impl Gauge for Cell { fn measure(by: i32) -> i32 { n += 1; return n + by; } }
impl Gauge for Clock { fn measure(by: i32) -> i32 { return loud(end - by); } }
impl Gauge for Tally { fn measure(by: i32) -> i32 { n += by % 3; return n; } }
fn half(n: i32) -> Option<i32> { return if n % 2 == 0 { .some(n / 2) } else { .none }; }
fn loud(n: i32) -> i32 { print($"<{n}>"); return n; }
fn twice<T>(mut value: T, f: fn(T) -> T) -> T { value = f(value); return f(value); }
fn total(items: Enumerable<i32>) -> i32 { let mut sum = 0; for item in items { sum += item; } return sum; }
fn above(items: Enumerable<i32>, least: i32) -> Enumerable<i32> { return items.filter(|v| loud(v) > least); }
fn counter(mut at: i32) -> fn(i32) -> i32 { return |by| at += by; }
fn attempt(f: fn() -> Option<i32>) -> i32 { return f().unwrap_or(-1); }
"""
SET_UP = """
    let mut m = 1; let mut plain = 2; let mut s = ""; let mut t: string = null;
    let xs = new i32[] { 3, 1, 4, 2 }; let list = xs.to_list(); let tally = new Tally { n: 0 };
    let set = Set<i32>::new(); set.add(5); set.add(2); let cell = Cell::new(1, null);
    let gauges = new Gauge[] { Cell::new(2, null), new Clock { end: 3 }, tally, Cell::new(3, null) };
"""
# n is a number, q a sequence, o an option, c a Cell, b a condition, f, g and p lambdas, and s a statement.
FORMS = {
    "n": [
        "loud({n})", "({n} + {n})", "({n} * {n} % 7)", "(m += {n} % 3)", "(if {b} {{ {n} }} else {{ {n} }})",
        "{q}.count()", "{q}.fold({n}, |a, b| a * 2 + b)", "total({q})", "{q}.sum_by({f})", "{q}.to_array().count",
        "{o}.unwrap_or({n})", "twice<i32>({n}, {f})", "tally.add({f})", "(xs[{n} & 3] += {n} % 3)", "s.length()",
        "(match {o} {{ .some(1) | .none if {b} => {n}, .some(v) => v, _ => {n} }})",
        "{c}.read()", "({c}.n += {n} % 3)", "{c}.plus({c}).next.n", "gauges[{n} & 3].measure({n})",
        "({c} as Gauge).measure({n})", "attempt(|| Option<i32>::some({n} + {o}?))",
    ],
    "q": [
        "{q}.map({f})", "{q}.filter({p})", "{q}.take({n} % 4)", "{q}.skip({n} % 3)", "{q}.take_while({p})",
        "{q}.enumerate().map(|p| p.0 + p.1)", "{q}.zip({q}).map(|p| p.0 * p.1 % 7)", "{q}.distinct()",
        "{q}.chunks(2).map(|chunk| chunk.count + chunk[0])",
        "{q}.chain({q})", "{q}.to_list()", "{q}.reversed()", "(0..{n} % 4)", "s.take(3).chars().map(|c| c as i32)",
        "{q}.flat_map<i32>({g})", "{q}.flat_map<i32>({g}).take({n} % 4)", "above({q}, {n})", "{q}.map(counter({n}))",
    ],
    "c": ["Cell::new({n}, {c})", "{c}.plus({c})", "(if {b} {{ {c} }} else {{ cell }})"],
    "o": [
        "half({n})",
        "{q}.find({p})", "{q}.first()", "{q}.last()", "{o}.map({f})", "{o}.filter({p})", "{o}.or({o})",
        "{o}.and_then(|w| {o})", "Option<i32>::some({n})", "{o}.ok_or({n}).map({f}).ok()",
    ],
    "b": ["({n} > {n})", "({b} && {b})", "({b} || !{b})", "{q}.any({p})", "{q}.all({p})", "{o}.is_some()", '(s == "")'],
    "s": [
        "print($\"{{{n}}},\");", "plain += (plain = {n} % 9) + twice(plain, |z| z + 1);", "s += $\"{{{n} % 9}}\";",
        "t += if {b} {{ \"y\" }} else {{ \"\" }};", "s = t + \"r\";", "print($\"{{t == null}}{{t}}\");",
        "for e in {q} {{ if e == 1 {{ continue; }} {s} if {b} {{ break; }} s += \"é\"; }}",
        "for i in 0..2 {{ {s} {s} }}", "if {b} {{ {s} }} else {{ {s} }}", "if list.count() < 6 {{ list.add({n}); }}",
        "{{ let kept = {q}; {s} print($\"{{total(kept)}} {{kept.to_array()}}\"); }}",
        "{{ let g: fn(i32) -> i32 = {f}; {s} m = g(1) + {q}.sum_by(g); }}", "{q}.for_each(|each| {{ m += each; }});",
        "{{ let own = {c}; let same = own; {s} same.n += {n}; m = own.read() + own.read(); }}",
        "{{ let c = counter({n}); let d = counter(1); {s} m = c(1) + d(2) + {q}.sum_by(c); }}",
        "{{ let found = {o}; {s} if let .some(v) = found {{ m = v; }} }}",
    ],
}  # fmt: skip
# Only .NET can catch, so only there do blocks have handlers.
CAUGHT = {
    "n": ["(try {n}).unwrap_or({n})", "(6 / ({n} % 3))", "xs[{n} % 6]", "(try ({n} + 4 / (m & 1))).unwrap_or(plain)"],
    "s": [
        "{{ defer {{ {s} }} {s} {s} }}", "{{ defer print($\"({{plain}} {{s}})\"); plain = 5; {s} plain = {n} % 9; }}",
        "{{ let mut p = (1, plain); let old = p.1; let _ = try (p = (p.1, {n})); plain = p.0 + p.1 % 9 + old; }}",
        "{{ let mut k = 1; let _ = try ((k = 2) + {n} + (k = 3)); print($\"k{{k}}\"); }}",
        "for i in 0..3 {{ let _ = try (s += $\"{{{n} % 9}}\"); let _ = try (plain += 6 / i); }}",
    ],
}  # fmt: skip
LEAVES = {
    "n": ["m", "1", "2", "xs[1]", "tally.n"],
    "q": ["xs", "list", "(1..4)", "set", "(new Clock {{ end: 4 }})"],
    "c": ["cell", "Cell::new(m, null)"],
    "o": ["Option<i32>::none", "Option<i32>::some(m)"],
    "b": ["true", "false", "(m % 2 == 0)"],
    "s": ["m += 1;", 's += "a";', 't += "b";'],
}


class Writer:
    def __init__(self, rng, depth, extra, names=()):
        self.rng, self.depth, self.extra, self.names = rng, depth, extra, names

    def __getitem__(self, kind):
        if kind in "fgp":
            name = f"x{self.depth}"
            inner = Writer(self.rng, self.depth - 1, self.extra, (*self.names, name))
            bodies = {"f": "{name} + {n}", "g": "{q}", "p": "{name} > 2 || {b}"}
            return f"|{name}| " + bodies[kind].replace("{name}", name).format_map(inner)
        if self.depth <= 0 or self.rng.random() < 0.2:
            forms = LEAVES[kind] + list(self.names if kind == "n" else ())
        else:
            forms = FORMS[kind] + self.extra.get(kind, []) * 2
        return self.rng.choice(forms).format_map(Writer(self.rng, self.depth - 1, self.extra, self.names))


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEW_TEST_SEEDS", "4"))))
def test_passes_keep_the_meaning(project, seed):
    writer = Writer(random.Random(seed), 4, {})
    ending = 'println($" {m} {plain} {s} {t} {xs} {tally.n}");'
    bodies = [f"fn f{n}() {{ {SET_UP} {writer['s']}\n{writer['s']}\n{ending} }}\nf{n}();\n" for n in range(15)]
    project.write(PRELUDE + "".join(bodies))
    plain = mewc.run(project.folder, target="mir", debug=True, verify=True)
    optimized = mewc.run(project.folder, target="mir", verify=True)
    assert plain.returncode == 0, plain.stderr
    assert (optimized.stdout, optimized.stderr) == (plain.stdout, "")


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEW_TEST_SEEDS", "1"))))
def test_passes_keep_the_meaning_of_handlers(project, seed):
    writer = Writer(random.Random(seed), 4, CAUGHT)
    ending = 'defer println($" {m} {plain} {s} {t} {xs} {tally.n}");'
    bodies = [
        f"fn f{n}() {{ {SET_UP} {ending} {writer['s']}\n{writer['s']} }}\nlet _ = try f{n}();\n" for n in range(15)
    ]
    project.write(PRELUDE + "".join(bodies))
    plain = mewc.run(project.folder, debug=True, verify=True)
    optimized = mewc.run(project.folder, verify=True)
    assert plain.returncode == 0, plain.stderr
    assert (optimized.stdout, optimized.stderr) == (plain.stdout, "")

"""Long matches are accepted, and only one that is truly hard to cover is refused."""

import itertools
import random

import mewc


def codes(project, source):
    project.write(source)
    return [problem.code for problem in mewc.check(project.folder)]


def test_many_cases_guards_and_alternatives(project):
    cases = ", ".join(f"c{n}(i32)" for n in range(1000))
    arms = "".join(f".c{n}(0) => 0, .c{n}(x) if x > k => 1, .c{n}(x) => x, " for n in range(1000))
    guards = "".join(f"x if x == k + {n} => {n}, " for n in range(2000))
    choices = " | ".join(str(n) for n in range(3000))
    source = f"""
        union Big {{ {cases} }}
        fn a(v: Big, k: i32) -> i32 {{ return match v {{ {arms} }}; }}
        fn b(v: i32, k: i32) -> i32 {{ return match v {{ {guards} {choices} => 1, _ => 0 }}; }}
    """
    assert codes(project, source) == []


def over_pairs(count, arms):
    cases = ", ".join(f"c{n}" for n in range(count))
    return f"union U {{ {cases} }}\nfn f(a: U, b: U) -> i32 {{ return match (a, b) {{ {arms} }}; }}\n"


def test_arms_over_a_pair_of_large_unions_give_code_in_proportion(project):
    sizes = []
    for count in (150, 300):
        arms = "".join(f"(.c{n}, _) => {n}, (_, .c{n}) => {-n}, " for n in range(count - 1)) + "_ => 1000"
        last = f".c{count - 1}"
        project.write(
            over_pairs(count, arms) + f'print($"{{f(.c140, .c97)}} {{f(.c97, .c140)}} {{f({last}, {last})}}");'
        )
        sizes.append(len(project.output("emit", "mir", "--debug")))
        assert project.output("run") == "-97 97 1000"
    assert sizes[1] < 2.5 * sizes[0]


def test_several_trees_judge_and_run_as_one_does(project):
    """Each arm is padded with alternatives that repeat it, until no tree can hold two arms."""
    choose = random.Random(1)
    shapes = ["_", "_", ".none", ".some(_)", ".some(true)", ".some(false)"]
    values = list(itertools.product([".none", ".some(true)", ".some(false)"], repeat=2))
    matches = [
        [(choose.choice(shapes), choose.choice(shapes), choose.random() < 0.2) for _ in range(choose.randint(2, 6))]
        for _ in range(12)
    ]

    def source(copies, last):
        lines = []
        for number, arms in enumerate(matches):
            lines.append(f"fn f{number}(a: Option<bool>, b: Option<bool>) -> i32 {{ return match (a, b) {{")
            for index, (a, b, is_guarded) in enumerate(arms):
                a, b = " | ".join([a] * copies), " | ".join([b] * copies)
                lines.append(f"({a}, {b}){' if a == b' * is_guarded} => {index},")
            lines.append(f"{last} }}; }}")
            lines += [f'print($"{{f{number}({a}, {b})}}");' for a, b in values]
        return "\n".join(lines)

    outcomes = []
    for copies in (1, 30):
        project.write(source(copies, ""))
        problems = [(problem.code, problem.line) for problem in mewc.check(project.folder)]
        outcomes.append((problems, project.write(source(copies, "_ => 9")).output("run", "--target", "mir")))
    assert outcomes[0] == outcomes[1]
    assert {code for code, _ in outcomes[0][0]} == {2081, 3500}


def test_a_match_that_is_hard_to_cover_is_refused(project):
    """Its arms say that 10 pigeons do not fit 9 holes."""
    holes = 9
    cells = list(itertools.product(range(holes + 1), range(holes)))
    rows = [{(pigeon, hole): "false" for hole in range(holes)} for pigeon in range(holes + 1)]
    rows += [{a: "true", b: "true"} for a, b in itertools.combinations(cells, 2) if a[1] == b[1]]
    arms = "".join(f".of({', '.join(row.get(cell, '_') for cell in cells)}) => 1, " for row in rows)
    source = f"""
        union Flags {{ of({", ".join(["bool"] * len(cells))}) }}
        fn f(v: Flags) -> i32 {{ return match v {{ {arms} }}; }}
    """
    assert codes(project, source) == [3501]

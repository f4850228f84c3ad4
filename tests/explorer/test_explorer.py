"""`mew explore`, as it is used."""

import os
import re

import pytest

PROGRAM = """\
#load "more.mew"
#reference "local:geo"
union Shape { dot, square(i32), box(i32, i32) }
fn area(shape: Shape) -> i32 {
    return match shape {
        .dot => 11,
        .square(side) => side * 22,
        .box(width, height) => width * height,
    };
}
fn sum_over(values: i32[], least: i32) -> i32 {
    return values
        .map(|n| n * 7)
        .filter(|n| n > least)
        .take(66)
        .fold(0, |sum, n| sum ^ n);
}
fn both(a: i32, b: i32) -> i32 {
    let first = more(a, |n| n + 33);
    let second = more(b, |n| n + 44);
    return first - second;
}
println("😀</script><img src=x onerror=alert(1)><!--" + $"{sum_over(new i32[] { 1, 2 }, args().count) + 41}");
println($"{area(.square(args().count))} {both(args().count, 2)} {geo.twice(1)}");
"""
LIBRARY = """\
#name "geo"
namespace geo;
pub fn twice(n: i32) -> i32 { return n * 2; }
pub fn twice(n: f64) -> f64 { return n + n; }
"""


@pytest.fixture
def sample(project):
    more = "pub fn more(n: i32, f: fn(i32) -> i32) -> i32 {\r\n    return f(n) % 5;\r\n}\r\n"
    return project.write({"main.mew": PROGRAM, "more.mew": more, "geo/lib.mew": LIBRARY})


def test_each_line_lights_its_own_code_in_columns_that_fit(sample, explore):
    user = explore()
    assert (user.picked("function"), user.sees("h2"), user.texts("img")) == ("main", ["Source", "MIR", "LIR", "IL"], [])
    assert user.page.evaluate("document.querySelector('main').scrollWidth") <= 1280
    lines = {".map": ("* 7", "mul"), ".filter": ("least", "ldarg"), ".take": ("66", "66"), ".fold": ("^", "xor")}
    lines |= {".dot =>": ("11", "11"), ".square(side": ("* 22", "22")}
    for line, (statement, instruction) in lines.items():
        user.click("source", line)
        assert [text for text, _ in lines.values() if text in user.lit("mir")] == [statement]
        assert instruction in user.lit("lir") and instruction in user.lit("il")
    assert user.picked("function") == "area"


@pytest.mark.thorough
def test_a_row_marks_its_source_and_source_stays_in_view(sample, explore):
    user = explore()
    for title in ("AST", "HIR", "C"):
        user.page.get_by_role("button", name=title, exact=True).click()
    assert user.sees("h2")[0] == "Source" and "C" in user.sees("h2") and "AST" not in user.sees("h2")
    user.click("ast", "IntegerLiteral 41")
    assert user.sees("#source mark") == ["41"]
    user.click("source", ".map")
    for column in ("ast", "hir", "c"):
        assert "7" in "".join(user.texts(f"#{column} .lit code")), column
    user.click("lir", "mul")
    assert "".join(user.texts("#source mark")).replace(" ", "") == "n*7"
    assert len(user.texts("#lir .chosen .stack i")) >= 1
    paper = "getComputedStyle(document.body).backgroundColor"
    before = user.page.evaluate(paper)
    user.page.click("#theme")
    assert user.page.evaluate(paper) != before


@pytest.mark.thorough
def test_a_call_lights_its_own_copy_of_what_was_inlined(sample, explore):
    user = explore(address="#columns=source,mir,remarks,il")
    for line, constant, other in [("let first", "33", "44"), ("let second", "44", "33")]:
        user.click("source", line)
        assert constant in user.lit("il") and other not in user.lit("il") and "more" in user.lit("remarks")
        assert (user.lit("il").count("rem"), user.lit("mir").count("% 5")) == (1, 1)
    user.click("il", "rem")
    assert user.status == "more.mew:2, inlined at main.mew:19"


@pytest.mark.thorough
def test_work_in_a_lambda_is_credited_to_its_pass(project, explore):
    project.write(
        "fn make() -> fn(i32) -> i32 {\n    return |n| { let k = 2 * 3; if k > 10 { return 88; } return n; };\n}"
    )
    user = explore(address="#function=make")
    while not any("88" in row for row in user.texts("#mir .removed")):
        assert user.page.is_enabled("#previous")
        user.press("[")
    assert user.picked("pass") == "simplify"


@pytest.mark.thorough
def test_the_keyboard_alone_will_do(sample, explore):
    user = explore()
    user.press("/", *"nope", "Enter")
    assert "No function matches" in user.status
    user.press("Escape", "/", *"TWI", "ArrowDown", "Enter")
    assert (user.picked("function"), user.texts("#source small")) == ("geo.twice(f64)", ["geo/lib.mew"])
    user.press("ArrowDown")
    assert user.status == "geo/lib.mew:4" and "add" in user.lit("il")
    user.press("/", *"sum", "[")
    assert user.picked("pass") != "final"
    user.press("]", "Enter", "ArrowDown", "ArrowDown", "ArrowDown")
    assert (user.picked("pass"), user.sees("#source .chosen code")) == ("final", [".map(|n| n * 7)"])
    user.press("ArrowRight", "ArrowRight", "End")
    assert user.texts(".chosen") == user.sees("#lir .row")[-1:]
    user.press("6", "g")
    assert "LIR" not in user.sees("h2") and user.sees("#mir .block .row")


@pytest.mark.thorough
def test_the_address_brings_the_view_back(sample, explore):
    user = explore()
    user.click("source", ".dot =>")
    user.click("source", ".filter")
    user.press("[", "3", "6")

    def view():
        return user.picked("function"), user.picked("pass"), user.status, user.sees("h2"), user.lit("il")

    seen, link = view(), user.page.url
    assert re.search(r"#function=sum_over&line=main.mew:14&pass=[\w.-]+&columns=source,hir,mir,il$", link)
    user.page.reload()
    assert view() == seen
    for _ in range(4):
        user.page.go_back()
    assert view()[:4] == ("area", "final", "main.mew:6", ["Source", "MIR", "LIR", "IL"])
    user.page.goto("about:blank")
    user.page.goto(link)
    assert view() == seen
    user.page.goto(link.replace("sum_over", "gone").replace(":14", ":999"))
    assert (user.picked("function"), user.status) == ("main", "There is no function gone")


@pytest.mark.thorough
def test_passes_are_stepped_with_their_changes_marked(sample, explore):
    user = explore()
    user.click("source", ".map")
    steps = {}
    while user.page.is_enabled("#previous"):
        user.page.click("#previous")
        steps[user.picked("pass")] = user.sees("#mir .added, #mir .removed")
        if user.picked("pass") == "fuse":
            colours = "(row) => [row, row.firstChild].map((each) => getComputedStyle(each).backgroundColor)"
            assert len(set(user.page.locator("#mir .added.lit").first.evaluate(colours))) == 2
    assert steps.pop("lower") == [] and "fuse" in steps and all(steps.values())


@pytest.mark.thorough
def test_the_graph_opens_on_its_blocks_and_zooms(sample, explore):
    user = explore(address="#function=area")
    user.press("g")
    assert "entry:" in user.sees("#mir .block .row")
    assert sorted(user.texts("#mir svg text")) == [".box", ".dot", ".square"]
    user.click("source", ".map")
    assert "7" in user.lit("mir") and user.texts("#mir .edge.back")
    blocks = user.page.locator("#mir .block")
    usual = blocks.first.bounding_box()["width"]
    user.press("+")
    assert blocks.first.bounding_box()["width"] > usual
    user.page.click("#fit")
    assert len(user.sees("#mir .block")) == blocks.count() > 2
    boxes = [block.bounding_box() for block in blocks.all()]
    for a in boxes:
        for b in boxes:
            sides = [("x", "width"), ("y", "height")]
            assert a is b or not all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in sides)


@pytest.mark.thorough
def test_only_the_rows_in_view_are_drawn(project, explore):
    project.write("let mut n = args().count;\n" + "".join(f"n = n * 3 + {i};\n" for i in range(3000)))
    user = explore("--debug")
    user.press("End", "ArrowUp")
    assert len(user.texts(".row")) < 600 and "2999" in user.lit("il")


@pytest.mark.thorough
def test_a_program_for_dotnet_alone_says_why_it_has_no_c(project, explore):
    project.write('use System;\nprintln($"{Math::Max(args().count, 2)}");')
    user = explore(address="#columns=source,il,c")
    assert "belongs to .NET" in user.sees("#c .note")[0] and "Max" in "".join(user.texts("#il code"))


def test_the_page_needs_no_other_file(sample):
    assert sample.output("explore", "-o", "site").strip().endswith(os.path.join("site", "explore.html"))
    page = (sample.folder / "site/explore.html").read_text("utf-8")
    assert page.count("</script>") == 2
    assert not re.search(r"<\w+[^>]* (src|href)=|@import|url\(", re.sub(r'<script id="data".*', "", page))


def test_a_program_with_errors_gets_diagnostics_and_no_page(project):
    ended = project.write("let n: i32 = true; missing();").mew("explore")
    assert ended.returncode == 1 and "MEW2007" in ended.stderr
    assert not list(project.folder.rglob("*.html"))


@pytest.mark.thorough
def test_a_graph_that_is_too_large_says_so(project, explore):
    project.write("let n = args().count;\n" + "".join(f"if n > {i} {{ exit({i}); }}\n" for i in range(300)))
    assert "too many to draw" in explore(address="#graph=on").sees("#mir .note")[0]

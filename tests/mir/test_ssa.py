import mewc

SWAPS = """
fn f(rounds: i32) -> i32 {
    let mut a = 1;
    let mut b = 2;
    let mut unread = 0;
    let mut n = rounds;
    while n > 0 { let old = a; a = b; b = old; unread = n; n -= 1; }
    return a * 10 + b;
}
println($"{f(0)} {f(1)} {f(2)}");
"""


def test_only_live_locals_get_phis(project):
    project.write(SWAPS)
    text = mewc.emit("mir", function="f", ssa=True, debug=True)
    assert [line.split()[1] for line in text.split("\n") if "phi(" in line] == ["a#2:", "b#2:", "n#2:"]
    assert "let n#2: i32 = phi(entry: n, body_2: n#3)" in text


def test_a_copy_is_not_read_through_once_its_source_has_changed(project):
    project.write(SWAPS)
    assert mewc.run(project.folder, target="mir", ssa=True, verify=True).stdout == "12 21 12\n"

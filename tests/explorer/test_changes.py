"""What the explorer shows as a pass's work."""

import pytest

from mewc.explorer.changes import edits

BEFORE = ["let %n = a", "let %n#2 = b", "goto body_1", "body_1:", 'f(%n, k#2, "%n")', "goto done_2", "done_2:"]
RENUMBERED = ["let %n#4 = a", "let %n = b", "goto body_7", "body_7:", 'f(%n#4, k, "%n")', "goto done_1", "done_1:"]


def between(before, after):
    return edits([(text, 0) for text in before], [(text, 0) for text in after])


def test_renumbering_is_no_change():
    assert between(BEFORE, RENUMBERED) == []
    assert between(BEFORE, ["let %n#2 = c", *RENUMBERED]) == [[0, 0, 0, 1]]


@pytest.mark.parametrize(("row", "text"), [(4, 'f(%n, k, "%n")'), (4, 'f(%n#4, k, "%n#4")'), (2, "goto body_8")])
def test_naming_something_else_is_a_change(row, text):
    assert between(BEFORE, [*RENUMBERED[:row], text, *RENUMBERED[row + 1 :]]) == [[row, row + 1, row, row + 1]]


def test_a_long_listing_of_like_rows_is_compared_by_their_spans():
    before = [row for span in range(1, 3000) for row in [("f()", span), ("g()", span), ("goto next", 0)]]
    after = [row for row in before if row[0] != "g()"]
    assert [(old_end - old, end - start) for old, old_end, start, end in edits(before, after)] == [(1, 0)] * 2999

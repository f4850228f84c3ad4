import pytest

from mewc.ide.formatter import format_text

TIDY = """\
#load "a.mew"
namespace a.b;

/// Doc.
[ffi("m")] [host("cbrt")]
pub static external fn root(x: f64, rest: ...f64) -> f64;

impl Source<Item = i32> for Box<T> {
    field full: bool { get { return !empty && count > -1; } }
    pub fn map<U: Show<U>>(f: fn(T) -> U,
        limit: i32 = -1) -> List<List<U>> {
        let next = |a, b: i32| a - -b | ~a; // why
        let sizes = new i32[][2] { new i32[] { 1 }, xs }[0];
        let total = xs[1]?.items()
            // only the small ones
            .filter(|| {
                return (a as i64) < b >> 1;
            })
            .count();
        for i in 0..=n - 1 { }
        let side = if a {
            1
        }
        else {
            2
        };
        if a &&
            b {
            f(/* none */);
        }
        else if let .some(x) = List<i32>::new().get(0) {
            return .none;
            // done
        }
        match x {
            .a | .b(-1) if ok => {
                println($"{a + 1}  and {{ {new P { x: 1 }} }}");
            }
            .c => { } -1 => f(
                1,
                2 *
                    3,
            ),
            _ => if a { 1 }
                else { 2 },
        }
    }
}
"""


def test_tidy_code_is_left_alone():
    assert format_text(TIDY) == TIDY


def test_indentation_is_decided_afresh():
    assert format_text("".join(f"\t {line.strip()}  \n" for line in TIDY.splitlines())) == TIDY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let  x:List < i32 >=f ( a,- b ) [ 0 ] ;", "let x: List<i32> = f(a, -b)[0];\n"),
        ("if(a<b){x+=1;}else{}", "if (a < b) { x += 1; } else { }\n"),
        ("f(| a | a*2,1 .. 5,T :: g( ));", "f(|a| a * 2, 1..5, T::g());\n"),
        ("x = a.. .b;", "x = a.. .b;\n"),
        ("\n\na();\n\n\n\nb();\n\n\n", "a();\n\nb();\n"),
        ("a();// x  \r\n\r\n\r\nb();", "a(); // x\r\n\r\nb();\r\n"),
        ("{\n/* a\n  b */\n}", "{\n    /* a\n      b */\n}\n"),
        ("\t\t/* a\r\n\t\t * b\r\n\r\n c\r\n\t\t */\r\n", "/* a\r\n * b\r\n\r\nc\r\n */\r\n"),
        ("f( );  /* a\n          b */", "f(); /* a\n        b */\n"),
        (" \n", ""),
        ("f()\nreturn;", "f()\nreturn;\n"),
        ("1 .5", "1. 5\n"),
        ("fn f( {\nlet  x=1 +;\n}", "fn f({\n    let x = 1 +;\n}\n"),
        ('let  x=1;\nf("a,b  );', 'let x = 1;\nf("a,b  );\n'),
    ],
)
def test_layout(text, expected):
    assert format_text(text) == expected
    assert format_text(expected) == expected

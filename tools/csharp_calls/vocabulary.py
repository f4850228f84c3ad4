"""The types that parameters have and the arguments that calls give, in families whose members are apt to compete."""

from __future__ import annotations

from typing import NamedTuple


class Code(NamedTuple):
    csharp: str
    mew: str


class Family(NamedTuple):
    types: list[str]  # In C#, with `ref`, `out` or `in` where it has one.
    generic_types: list[str]  # These mention `T`.
    arguments: list[Code]


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(";")]


def _arguments(properties: str, others: str) -> list[Code]:
    """Members of `Of`, and then expressions: C#'s spelling, and after `~` Mew's where that differs."""
    written = [part.split(" ~ ") for part in _split(others)]
    members = [Code(f"Of.{name}", f"Of::{name}") for name in properties.split()]
    return members + [Code(spellings[0], spellings[-1]) for spellings in written]


# An unsuffixed fraction is left out: Mew has its own rule for that.
NUMBERS = Family(
    _split("""sbyte; byte; short; ushort; int; int; uint; long; long; ulong; nint; nuint; float; double; decimal; char;
        int?; long?; uint?; double?; object; IComparable; ValueType; Enum; Size; Size?; Meters; Box<long>; in int;
        in long"""),
    _split("T; T; Box<T>; IComparable<T>; in T"),
    _arguments(
        "I8 U8 I16 U16 I32 U32 I64 U64 Native F32 F64 Money Letter Some None Small Long Meters",
        """0; 1; -1; 200; 70000; 2 + 3; 5L ~ 5i64; 5u ~ 5u32; 1.5f ~ 1.5f32; 1.5 ~ 1.5f64; 'c'; null;
        Size.Large ~ Size::Large""",
    ),
)
OBJECTS = Family(
    _split("object; Animal; Animal; Dog; Cat; IPet; Fish; Fish?; string; Label; Box<Animal>; IComparable; bool"),
    _split("T; T; Box<T>"),
    _arguments("Object Animal Dog Dog Cat Pet Fish", '"text"; true; null'),
)
VARIANTS = Family(
    _split("object; ISource<Animal>; ISource<Dog>; ISource<object>; ISink<Dog>; ISink<Animal>; Pipe<Dog>; Task<int>"),
    _split("T; ISource<T>; ISource<T>; ISink<T>; Pipe<T>; Task<T>"),
    _arguments("Dogs Animals Source Sink Both Later", "null"),
)
SEQUENCES = Family(
    _split("""object; Array; int[]; string[]; object[]; Animal[]; IEnumerable; IEnumerable<int>; IEnumerable<object>;
        IEnumerable<Animal>; IEnumerable<char>; IList<int>; IReadOnlyList<Animal>; List<int>; Span<int>; string;
        ReadOnlySpan<int>; ReadOnlySpan<object>; ReadOnlySpan<string>; ReadOnlySpan<char>; Memory<int>; int[,]"""),
    _split("T; T[]; T[][]; IEnumerable<T>; IList<T>; List<T>; Span<T>; ReadOnlySpan<T>; IEnumerable<T[]>"),
    _arguments(
        "Numbers Words Objects Pack Rows NumberList DogList Lines Span View", '"text"; null; new int[2] ~ new i32[2]'
    ),
)
FUNCTIONS = Family(
    _split("""object; Delegate; Func<int, int>; Func<int, long>; Func<int, double>; Func<int, object>; Func<int, int?>;
        Func<string, int>; Func<string, string>; Func<Dog, Animal>; Func<int, bool>; Predicate<int>; Action<int>; Step;
        Action; Func<int>; Func<long>; Maker<int>; Func<Animal>; Expression<Func<int, int>>"""),
    _split("T; Func<T, T>; Func<int, T>; Func<T, int>; Func<T>; Maker<T>; Action<T>; Func<T, bool>"),
    _arguments(
        "Function Breeder Step Twice Ignore Either Same",
        """x => x ~ |x| x; x => x * 2 ~ |x| x * 2; x => x.Length ~ |x| x.Length; x => x > 0 ~ |x| x > 0;
        x => Of.I64 ~ |x| Of::I64; x => 1 ~ |x| 1; (int x) => x ~ |x: i32| x; (string x) => x ~ |x: string| x;
        x => Of.Ignore(x) ~ |x| Of::Ignore(x); x => Of.Twice(x) ~ |x| Of::Twice(x); x => { } ~ |x| { };
        x => null ~ |x| null; () => 1 ~ || 1; () => Of.Dog ~ || Of::Dog; () => { } ~ || { }; null""",
    ),
)
TUPLES = Family(
    _split("object; (int, string); (long, object); (byte, string); (int, int); (double, long); (int, string)?"),
    _split("T; (T, string); (T, T); (int, T)"),
    _arguments("Pair", '(1, "f"); (1, 2); (Of.I64, 2) ~ (Of::I64, 2); (Of.U8, null) ~ (Of::U8, null)'),
)
VARIABLES = Family(
    _split("int; long; ref int; out int; in int; ref readonly int; ref long; ref Dog; out Dog; ref Animal; Animal"),
    _split("T; ref T; out T; in T"),
    _arguments("I32", "number; ref number; out number; dog; ref dog; out dog"),
)
FAMILIES = [NUMBERS, NUMBERS, NUMBERS, OBJECTS, OBJECTS, VARIANTS, SEQUENCES, SEQUENCES, FUNCTIONS, FUNCTIONS, TUPLES]
FAMILIES.append(VARIABLES)

LOCALS = {
    "number": Code("int number = 3;", "let mut number = 3;"),
    "dog": Code("Dog dog = Of.Dog;", "let mut dog = Of::Dog;"),
}
TYPE_ARGUMENTS = [
    Code("int", "i32"),
    Code("long", "i64"),
    Code("string", "string"),
    Code("object", "any"),
    Code("Dog", "Dog"),
    Code("Animal", "Animal"),
]
CONSTRAINTS = _split("class; struct; unmanaged; new(); Animal; IPet; IComparable<T>; allows ref struct")
UNNAMEABLE = ("*", "[,]", "Expression<")

# `{}` stands for the parameter's name.
OPTIONAL_PARAMETERS = _split("""int {} = 7; long {} = 8; double {} = 2; float {} = 0.5f; decimal {} = 1.25m;
    string {} = "default"; object {} = null; char {} = 'd'; bool {} = true; Size {} = Size.Large; int? {} = 4;
    Size? {} = Size.Large; decimal? {} = 3; int? {} = null; Fish {} = default; nint {} = -2; ulong {} = 1UL << 63;
    in int {} = 5; int[,] {} = null; int* {} = null; [Optional] object {}; [Optional] int {}; [Optional] string {};
    [Optional, DefaultParameterValue(3)] long {}; [Optional, DefaultParameterValue(3)] object {};
    [Optional, DateTimeConstant(630822816000000000)] DateTime {}; ReadOnlySpan<char> {} = default""")

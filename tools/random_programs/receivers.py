"""Methods called on a value of a type parameter, and the same program with its types written out.

Every route lowers generic code in one way, so they can all agree on a wrong result. The copy goes through none of that.
"""

from __future__ import annotations

import re
from dataclasses import replace

import random_programs.expressions as expressions
from random_programs.model import I32, PARAMETER, Type, Writer

_FUNCTION = re.compile(r"^fn (generic\d+)<T(?:: Shape)?>(\(.*?^\})$", re.MULTILINE | re.DOTALL)
_CALL = re.compile(r"\b(generic\d+)</\*(\d+)\*/(.*?)/\*\*/>")


def marked(name: str, number: int, type: Type) -> str:
    """A generic function's name with its type argument, between comments that `written_out` finds."""
    return f"{name}</*{number}*/{type}/**/>"


def written_out(text: str) -> str:
    instances = dict.fromkeys(_CALL.findall(text))

    def copies(function: re.Match[str]) -> str:
        own = [(number, type) for name, number, type in instances if name == function[1]]
        return "\n".join(f"fn {function[1]}_{number}" + re.sub(r"\bT\b", type, function[2]) for number, type in own)

    return _CALL.sub(r"\1_\2", _FUNCTION.sub(copies, text))


def call(w: Writer) -> str:
    """A statement whose arguments replace the receiver, in a function where `T` is a `Shape`."""
    places = [text for text, type in expressions.places(w, True) if type == PARAMETER]
    place = expressions.with_indexes(w, w.pick(places), 0)
    with w.inside(scope=replace(w.scope, result=None, is_in_loop=False)):  # It may stand in a lambda.
        change = f"{place} = {w.pick(['p0', 'p2', 'p2', expressions.expression(w, PARAMETER, 1)])};"
    amount = expressions.expression(w, I32, 0)
    forms = [
        f"grow(if {amount} != 77 {{ {change} 1 }} else {{ 2 }})",
        f"grow((|| {{ {change} return 3; }})())",
        f"mapped(|n: i32| {{ {change} return n; }})",
        f"grow({amount})",
        "doubled()",
    ]
    return f'println($"{{{place}.{w.pick(forms)}}} {{{place}.size()}} {{p0.size()}} {{p2.size()}}");'

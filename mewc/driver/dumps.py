"""The text of each stage, for `mew emit`. Only the starting file's own program or library is shown."""

from __future__ import annotations

import difflib
from typing import TYPE_CHECKING

from mewc.driver.loading import Unit
from mewc.driver.options import PRINTED_BY, TARGETS
from mewc.driver.session import Session
from mewc.errors import MewError
from mewc.symbols.model import FunctionSymbol

if TYPE_CHECKING:
    from mewc.closed.listing import Listing
    from mewc.driver.compilation import Compilation
    from mewc.hir import nodes as hir
    from mewc.mir import nodes as mir


def target_of(stage: str, chosen: str = "dotnet") -> str:
    return {"il": "dotnet", "closed": "native", **PRINTED_BY}.get(stage, chosen)


def dump(session: Session, stage: str, name: str | None, origins: bool, after: str | None, derived: bool) -> str:
    """`name` picks the functions to show. `origins` and `after` are for MIR, and `derived` for LIR and IL.

    A broken file has a tree too, so the session may have errors afterwards.
    """
    if stage == "ast" and name is None:
        return _trees(session.project.root)
    compilation = session.declare()
    functions = _select(compilation, name)
    if stage == "ast":
        return _function_trees(session, compilation, functions)
    if stage == "hir":
        return _hir(session, compilation, functions)
    if stage == "mir":
        return _mir(session, compilation, functions, origins, after)
    if stage == "remarks":
        return _remarks(session, compilation, functions)
    session.check(compilation)
    names = [] if name is None else list(dict.fromkeys(each.full_name() for each in functions))
    if stage in ("lir", "il"):
        text = (_lir if stage == "lir" else _il)(compilation, names, derived)
    else:
        text = _closed(compilation, names) if stage == "closed" else _printed(compilation, names, stage)
    session.stop_on_errors()
    return text


def _select(compilation: Compilation, name: str | None) -> list[FunctionSymbol]:
    functions = compilation.functions(compilation.library)
    if name is None:
        return functions
    chosen = [function for function in functions if function.full_name() == name]
    chosen = chosen or [function for function in functions if function.name == name]
    if not chosen and not compilation.has_errors:
        near = difflib.get_close_matches(name, [function.full_name() for function in functions], 1)
        raise MewError(f"there is no function `{name}`" + (f"; did you mean `{near[0]}`?" if near else ""))
    return chosen


def _trees(unit: Unit) -> str:
    from mewc.diagnostics.rendering import shown_path
    from mewc.syntax.printer import format_tree

    if len(unit.trees) == 1:
        return format_tree(unit.trees[0])
    return "\n".join(f"// {shown_path(tree.file.path, unit.folder)}\n{format_tree(tree)}" for tree in unit.trees)


def _function_trees(session: Session, compilation: Compilation, functions: list[FunctionSymbol]) -> str:
    from mewc.syntax.printer import format_node
    from mewc.syntax.tree import SyntaxTree

    session.stop_on_errors()
    texts = []
    for function in functions:
        origin = compilation.world.origin(function)
        if origin.syntax is not None:
            nodes = origin.syntax.statements if isinstance(origin.syntax, SyntaxTree) else [origin.syntax]
            texts.append("".join(format_node(origin.scope.file.tree, node) for node in nodes))
    return "\n".join(texts)


def _hir(session: Session, compilation: Compilation, functions: list[FunctionSymbol]) -> str:
    from mewc.hir.printer import format_function

    texts = dict.fromkeys(functions, "")

    def keep(function: hir.Function) -> None:
        if function.symbol in texts:
            texts[function.symbol] = format_function(function)

    compilation.mir.on_hir = keep
    session.check(compilation)
    return _joined(list(texts.values()))


def _mir(
    session: Session, compilation: Compilation, functions: list[FunctionSymbol], origins: bool, after: str | None
) -> str:
    from mewc.mir.dotnet.table import DOTNET_PASSES
    from mewc.mir.passes.table import PASS_NAMES
    from mewc.mir.printer import format_function

    passes = ["lower", *PASS_NAMES, *DOTNET_PASSES]
    if after is not None and after not in passes:
        raise MewError(f"there is no pass `{after}`; the passes are {', '.join(dict.fromkeys(passes))}")
    texts = dict.fromkeys(functions, "")

    def keep(passed: str | None, function: mir.Function) -> None:
        if passed == after and function.symbol in texts:
            texts[function.symbol] = format_function(function, compilation.sources, origins, session.options.ssa)

    compilation.mir.on_pass = compilation.mir.on_dotnet_pass = keep
    session.check(compilation)
    for function in functions:
        keep(None, compilation.mir.body(function))
        if after in DOTNET_PASSES:
            compilation.mir.for_dotnet(compilation.mir.body(function), function)
    if not all(texts.values()):
        raise MewError(f"the pass `{after}` does not run under --debug")
    return _joined(list(texts.values()))


def _remarks(session: Session, compilation: Compilation, functions: list[FunctionSymbol]) -> str:
    from mewc.mir.remarks import format_remarks

    compilation.mir.remarks = {}
    session.check(compilation)
    return _joined([format_remarks(compilation.mir, function, compilation.sources) for function in functions])


def _lir(compilation: Compilation, names: list[str], derived: bool) -> str:
    from mewc.lir.printer import format_module

    program = compilation.lower()
    return _joined([format_module(program, compilation.library, name or None, derived) for name in names or [""]])


def _il(compilation: Compilation, names: list[str], derived: bool) -> str:
    from mewc.cil.listing import format_assembly

    return _joined([format_assembly(compilation.lower(), compilation.library, name, derived) for name in names or [""]])


def _closed(compilation: Compilation, names: list[str]) -> str:
    from mewc.closed.closing import close
    from mewc.closed.printer import format_program, function_lines

    program = close(compilation.lower(), compilation.library)
    if not names:
        return format_program(program)
    listings = [(each.symbol, function_lines(each)) for each in program.functions if each.symbol is not None]
    return _instances(compilation, names, listings)


def _printed(compilation: Compilation, names: list[str], stage: str) -> str:
    from mewc.closed.closing import close

    source, target = compilation.lower(), TARGETS[PRINTED_BY[stage]]
    listing: Listing = target.back_end().listing(close(source, compilation.library, target.splits), source.diagnostics)
    return _instances(compilation, names, listing.functions) if names else listing.text()


def _instances(
    compilation: Compilation, names: list[str], listings: list[tuple[FunctionSymbol, list[tuple[str, int]]]]
) -> str:
    chosen = [lines for function, lines in listings if function.full_name() in names]
    if not chosen and not compilation.has_errors:
        raise MewError(f"`{names[0]}` has no code of its own, as it is unused or inlined everywhere; try --debug")
    return _joined(["\n".join(text for text, _ in lines) for lines in chosen])


def _joined(texts: list[str]) -> str:
    return "\n".join(text.rstrip("\n") + "\n" for text in texts if text)

"""Finds the uses of a symbol, and renames it."""

from __future__ import annotations

from typing import NamedTuple

from lsprotocol.types import LSPErrorCodes
from pygls.exceptions import JsonRpcException

from mewc.diagnostics.source import SourceFile, span_end, span_start
from mewc.driver.loading import Project
from mewc.ide.analysis import Analysis
from mewc.ide.workspace import Workspace
from mewc.symbols.model import Declared, FunctionSymbol, Namespace, Symbol, Variable, Visibility
from mewc.syntax.tokens import KEYWORDS

# A path and an offset. Unlike a symbol or a span, it is the same in every project that includes the file.
Place = tuple[str, int]


class Use(NamedTuple):
    file: SourceFile
    span: int
    is_declaration: bool


def _refusal(message: str) -> JsonRpcException:
    return JsonRpcException(message, LSPErrorCodes.RequestFailed.value)


def _place(analysis: Analysis, span: int) -> Place:
    return analysis.file_of(span).path, span_start(span)


def _identity(analysis: Analysis, symbol: Symbol) -> Place:
    if symbol.span:
        return _place(analysis, symbol.span)
    return (symbol.full_name, -1) if isinstance(symbol, Namespace) else (symbol.name, -id(symbol))


def _named_references(analysis: Analysis) -> dict[int, Symbol]:
    analysis.findings()
    return {span: symbol for span, symbol in analysis.references if span and symbol.name}


def _analyses_for(workspace: Workspace, analysis: Analysis, symbol: Symbol) -> list[Analysis]:
    """Only what a library exports can be named from another project. That includes its parameters."""
    if not symbol.span or (isinstance(symbol, Variable) and not symbol.is_parameter):
        return [analysis]
    is_own = isinstance(symbol, Declared) and symbol.visibility is Visibility.PRIVATE and symbol.owner is None
    others = [] if is_own else workspace.analyses_reaching(analysis.file_of(symbol.span).path)
    return list(dict.fromkeys([analysis, *others]))


def _family(analyses: list[Analysis], first: Place) -> set[Place]:
    """An interface's member and the members that implement it go by one name."""
    pairs = [
        {_identity(analysis, _as_written(required)), _identity(analysis, _as_written(method))}
        for analysis in analyses
        for library in analysis.compilation.libraries
        for type in library.types
        for conformance in type.conformances
        for required, method in conformance.methods.items()
    ]
    family = {first}
    while joined := [pair for pair in pairs if pair & family and not pair <= family]:
        family = family.union(*joined)
    return family


def _as_written(function: FunctionSymbol) -> Symbol:
    return function.accessor_of or function


def _find(analyses: list[Analysis], symbol: Symbol) -> tuple[list[Use], set[Place]]:
    family = _family(analyses, _identity(analyses[0], symbol))
    uses: dict[Place, Use] = {}
    for analysis in analyses:
        for span, named in _named_references(analysis).items():
            if named.name == symbol.name and _identity(analysis, named) in family:
                file = analysis.file_of(span)
                if file.path in analysis.trees or span == named.span:
                    uses[_place(analysis, span)] = Use(file, span, span == named.span)
    return [uses[place] for place in sorted(uses)], family


def find_uses(workspace: Workspace, analysis: Analysis, symbol: Symbol) -> list[Use]:
    return _find(_analyses_for(workspace, analysis, symbol), symbol)[0]


def check_renamable(analysis: Analysis, symbol: Symbol) -> None:
    if isinstance(symbol, Namespace):
        raise _refusal("A namespace cannot be renamed")
    file = analysis.file_of(symbol.span) if symbol.span else None
    if file is None or file.path not in analysis.trees:
        raise _refusal(f"`{symbol.name}` is not declared in this project")
    if symbol.name == "self" or file.text[span_start(symbol.span) : span_end(symbol.span)] != symbol.name:
        raise _refusal(f"`{symbol.name}` is named by the language")
    if isinstance(symbol, FunctionSymbol) and symbol.foreign and symbol.foreign.symbol == symbol.name:
        raise _refusal(f'`{symbol.name}` is also the name of the C function; add `[host("{symbol.name}")]` first')


def rename(workspace: Workspace, analysis: Analysis, symbol: Symbol, name: str) -> list[Use]:
    """The places to write the new name. Refuses a name that would break the program or change what it means."""
    check_renamable(analysis, symbol)
    is_keyword = name in KEYWORDS and not (name == "new" and isinstance(symbol, FunctionSymbol))
    if is_keyword or name == "_" or not name.isidentifier():
        raise _refusal(f"`{name}` cannot be a name")
    analyses = _analyses_for(workspace, analysis, symbol)
    uses, family = _find(analyses, symbol)
    if any(all(path not in each.trees for each in analyses) for path, _ in family):
        raise _refusal(f"`{symbol.name}` implements a member of the standard library")
    trial = Workspace()
    trial.buffers.update(workspace.buffers)
    for file in dict.fromkeys(use.file for use in uses):
        starts = [span_start(use.span) for use in uses if use.file.path == file.path]
        pieces = zip([0, *[start + len(symbol.name) for start in starts]], [*starts, len(file.text)], strict=True)
        trial.buffers[file.path] = name.join(file.text[start:end] for start, end in pieces)
    for before in analyses:
        _compare(before, Analysis(Project(before.project.root.start, trial.files)), name)
    return uses


def _compare(before: Analysis, after: Analysis, name: str) -> None:
    old_codes = [finding.code for finding in before.findings()]
    for finding in after.findings():
        if finding.code in old_codes:
            old_codes.remove(finding.code)
        elif finding.is_error:
            raise _refusal(f"Renaming to `{name}` would cause an error: {finding.title}")
    if _meanings(before) != _meanings(after):
        raise _refusal(f"`{name}` is already in use, so renaming would change what some names refer to")


def _meanings(analysis: Analysis) -> list[int | Place]:
    """For each name in the project in turn, the number of the name that declares it, or where else it is from."""
    named = {_place(analysis, span): symbol for span, symbol in _named_references(analysis).items()}
    places = sorted(place for place in named if place[0] in analysis.trees)
    numbers = {place: number for number, place in enumerate(places)}
    meanings: list[int | Place] = []
    for place in places:
        symbol = named[place]
        target = _place(analysis, symbol.span) if symbol.span else ("", 0)
        meanings.append(numbers.get(target, (target[0], 0) if target[0] in analysis.trees else target))
    return meanings

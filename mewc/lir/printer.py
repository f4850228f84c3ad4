"""LIR as text. The mnemonics are close to IL's; a comment names the slot that a line uses, or says that it can fail."""

from __future__ import annotations

from typing import Final

import mewc.lir.model as lir
from mewc.diagnostics.source import SourceMap
from mewc.lir.effects import max_stack
from mewc.lir.model import Instruction, Method, Module, Op, Program, TypeDefinition
from mewc.symbols.model import FunctionKind, FunctionSymbol, Library
from mewc.symbols.origins import SourceComments
from mewc.symbols.spelling import spell_constant
from mewc.symbols.types import F32, F64, I32, I64, STRING, U64, UNIT, VOID, Primitive, Type, angled

_COMMENT_COLUMN: Final = 40
_MNEMONICS: Final = {
    Op.ZERO: "ldzero",
    Op.DUPLICATE: "dup",
    Op.POP: "pop",
    Op.LOAD_ARGUMENT: "ldarg",
    Op.STORE_ARGUMENT: "starg",
    Op.ARGUMENT_ADDRESS: "ldarga",
    Op.LOAD_LOCAL: "ldloc",
    Op.STORE_LOCAL: "stloc",
    Op.LOCAL_ADDRESS: "ldloca",
    Op.LOAD_FIELD: "ldfld",
    Op.STORE_FIELD: "stfld",
    Op.FIELD_ADDRESS: "ldflda",
    Op.LOAD_ELEMENT: "ldelem",
    Op.STORE_ELEMENT: "stelem",
    Op.ELEMENT_ADDRESS: "ldelema",
    Op.LOAD_INDIRECT: "ldind",
    Op.STORE_INDIRECT: "stind",
    Op.LENGTH: "ldlen",
    Op.NEW_OBJECT: "newobj",
    Op.NEW_ARRAY: "newarr",
    Op.CONSTANT_ARRAY: "ldarray",
    Op.SHARED: "shared",
    Op.ADD: "add",
    Op.SUBTRACT: "sub",
    Op.MULTIPLY: "mul",
    Op.DIVIDE: "div",
    Op.REMAINDER: "rem",
    Op.SHIFT_LEFT: "shl",
    Op.SHIFT_RIGHT: "shr",
    Op.AND: "and",
    Op.OR: "or",
    Op.XOR: "xor",
    Op.NEGATE: "neg",
    Op.COMPLEMENT: "compl",
    Op.NOT: "not",
    Op.EQUAL: "ceq",
    Op.NOT_EQUAL: "cne",
    Op.LESS: "clt",
    Op.LESS_EQUAL: "cle",
    Op.GREATER: "cgt",
    Op.GREATER_EQUAL: "cge",
    Op.CONVERT: "conv",
    Op.BOX: "box",
    Op.UPCAST: "upcast",
    Op.CAST: "cast",
    Op.IS_TYPE: "istype",
    Op.IMPLEMENTS: "impls",
    Op.IS_NULL: "isnull",
    Op.NOT_NULL: "notnull",
    Op.TEXT: "tostr",
    Op.CONCAT: "concat",
    Op.WRITE: "write",
    Op.APPEND: "append",
    Op.CHARS_TO_STRING: "charstr",
    Op.SAME: "same",
    Op.HASH: "hash",
    Op.CALL: "call",
    Op.CALL_VIRTUAL: "callvirt",
    Op.CALL_CONSTRAINED: "callon",
    Op.FUNCTION: "ldfn",
    Op.CLOSURE: "closure",
    Op.INVOKE: "invoke",
    Op.JUMP: "br",
    Op.JUMP_IF_TRUE: "brtrue",
    Op.JUMP_IF_FALSE: "brfalse",
    Op.SWITCH: "switch",
    Op.RETURN: "ret",
    Op.FAIL: "fail",
    Op.UNREACHABLE: "unreachable",
    Op.LEAVE: "leave",
    Op.CAUGHT: "caught",
    Op.RESUME: "resume",
    Op.THROW: "throw",
}
_BARE: Final = [
    Op.RESUME,
    Op.DUPLICATE,
    Op.POP,
    Op.LENGTH,
    Op.NOT,
    Op.IS_NULL,
    Op.CHARS_TO_STRING,
    Op.RETURN,
    Op.UNREACHABLE,
]


def format_module(program: Program, library: Library, function_name: str | None = None, derived: bool = False) -> str:
    """The types' layouts and then the methods; or with a name, the functions of that name and their lambdas."""
    module = program.module(library)
    sections: list[list[tuple[str, int]]] = []
    functions = functions_of(module)
    if function_name is None:
        sections = [type_lines(definition) for definition in module.types]
        functions = [each for each in functions if derived or not lir.is_derived(each)]
    else:
        functions = [each for each in functions if function_name == each.name or function_name == each.full_name()]
    for method in methods_with_lambdas(program, functions):
        sections.append(method_lines(method, program.sources))
    return "\n".join(["".join([text + "\n" for text, _ in lines]) for lines in sections])


def functions_of(module: Module) -> list[FunctionSymbol]:
    """Those that have a body, but no lambdas."""
    functions = [method for definition in module.types for method in definition.methods] + module.functions
    return [function for function in functions if function.has_body() and function.kind is not FunctionKind.LAMBDA]


def methods_with_lambdas(program: Program, functions: list[FunctionSymbol]) -> list[Method]:
    """Each function's method, followed by those of its lambdas."""
    methods: list[Method] = []
    for function in functions:
        method = program.method(function)
        methods.append(method)
        lambdas: list[FunctionSymbol] = []
        for instruction in method.instructions:
            if isinstance(instruction, lir.FunctionValue):
                lambdas.append(instruction.function)
        methods.extend(methods_with_lambdas(program, lambdas))
    return methods


def type_lines(definition: TypeDefinition) -> list[tuple[str, int]]:
    symbol = definition.symbol
    header = f"{'abstract ' if definition.is_abstract else ''}{definition.storage.name.lower()} {symbol.own_type()}"
    lines = [header if definition.base is None else f"{header} : {definition.base}"]
    lines += [f"    .implements {conformance.interface}" for conformance in definition.conformances]
    lines += [f"    .field {field.name}: {field.type}" for field in definition.fields]
    if definition.shared is not None:
        lines.append(f"    .shared {{ {', '.join([str(value) for value in definition.shared])} }}")
    for method in definition.methods:
        if method.kind is FunctionKind.REQUIRED:
            parameters = [f"{parameter.name}: {parameter.type}" for parameter in method.parameters]
            lines.append(f"    .requires {_signature(method.name, method, parameters)}")
    for role, function in [("text", definition.text), ("same", definition.same), ("hash", definition.hash)]:
        if function is not None:
            lines.append(f"    .{role} {function.name}")
    return [(line, symbol.span) for line in lines]


def slot_name(slot: lir.Slot) -> str:
    return slot.name or f"%{slot.hint or 'value'}"


def method_lines(method: Method, sources: SourceMap | None = None) -> list[tuple[str, int]]:
    """Each line with its span. With `sources`, each line of source stands above its code; without, the last lines are
    the instructions, one for one, as in `stack.stacks_after`.
    """
    symbol = method.symbol
    arguments = [f"{slot.name}: {slot.type}" for slot in method.arguments]
    header = "main" if symbol.kind is FunctionKind.ENTRY else f"fn {_signature(symbol.full_name(), symbol, arguments)}"
    lines = [(header, symbol.span), (f"    .maxstack {max_stack(method)}", 0)]
    for number, slot in enumerate(method.locals):
        lines.append((f"    .local {number} {slot_name(slot)}: {slot.type}", 0))
    for region in method.regions:
        start, handler, end = [_label(method, label) for label in (region.start, region.handler, region.end)]
        lines.append((f"    .try {start} {'cleanup' if region.is_cleanup else 'catch'} {handler} to {end}", 0))
    comments = None if sources is None else SourceComments(sources, symbol, symbol.span)
    for instruction in method.instructions:
        if comments is not None:
            lines.extend(comments.before(lir.shown_span(instruction), method.origins.get(instruction)))
        lines.append((_instruction(method, instruction), instruction.span or instruction.statement))
    return lines


def _signature(name: str, function: FunctionSymbol, parameters: list[str]) -> str:
    result = "" if function.result is VOID else f" -> {function.result}"
    return f"{name}{angled([*function.generics])}({', '.join(parameters)}){result}"


def _listed(types: tuple[Type, ...]) -> str:
    return ", ".join([str(type) for type in types])


def _label(method: Method, number: int) -> str:
    return f"{method.labels[number]}{number + 1}"


def _instruction(method: Method, instruction: Instruction) -> str:
    op = instruction.op
    if isinstance(instruction, lir.Label):
        return _label(method, instruction.label) + ":"
    comment = "can fail" if instruction.is_checked else ""
    if isinstance(instruction, lir.SlotAccess):
        comment = slot_name(method.slots_of(instruction)[instruction.slot])
    elif isinstance(instruction, lir.NewObject) and instruction.case is not None:
        comment = f".{instruction.case.name}"
    if isinstance(instruction, lir.Constant):
        mnemonic, operand = _constant(instruction.type, instruction.value)
    elif op is Op.ZERO and (instruction.type.is_nullable or instruction.type is UNIT):
        mnemonic, operand = ("ldunit", "") if instruction.type is UNIT else ("ldnull", str(instruction.type))
    else:
        mnemonic, operand = _MNEMONICS[op], _operand(method, instruction)
    return with_comment(f"    {mnemonic:<7} {operand}".rstrip(), comment)


def with_comment(text: str, comment: str) -> str:
    return f"{text:<{_COMMENT_COLUMN - 2}}  // {comment}" if comment else text


def _constant(type: Type, value: lir.Literal) -> tuple[str, str]:
    """As in IL, the digit counts bytes. A number whose type that leaves open has its suffix."""
    text = spell_constant(type, value)
    if type is STRING:
        return "ldstr", text
    if type is F32 or type is F64:
        return "ldc.r4" if type is F32 else "ldc.r8", text
    if isinstance(type, Primitive) and type.is_integer and type is not I32 and type is not I64:
        text += type.name
    return "ldc.i8" if type is I64 or type is U64 else "ldc.i4", text


def _operand(method: Method, instruction: Instruction) -> str:
    type = instruction.type
    if isinstance(instruction, lir.SlotAccess):
        return str(instruction.slot)
    if isinstance(instruction, (lir.Jump, lir.Switch)):
        return ", ".join([_label(method, label) for label in lir.jump_targets(instruction)])
    if isinstance(instruction, lir.ConstantArray):
        return f"{type}[] {{ {', '.join([spell_constant(type, value) for value in instruction.values])} }}"
    if isinstance(instruction, lir.Fail):
        return spell_constant(STRING, instruction.reason)
    if isinstance(instruction, lir.FieldAccess):
        return f"{type}.{instruction.field.name}"
    if isinstance(instruction, lir.Conversion):
        return f"{instruction.source} to {type}"
    if isinstance(instruction, lir.Join):
        return _listed(instruction.parts)
    if isinstance(instruction, lir.Implements):
        return f"{instruction.constraint}, {type}"
    if isinstance(instruction, (lir.Call, lir.FunctionValue)):
        constraint = instruction.constraint if isinstance(instruction, lir.Call) else None
        prefix = "" if constraint is None else f"{constraint}, "
        return prefix + instruction.function.full_name() + angled([*instruction.types])
    return "" if instruction.op in _BARE else str(type)

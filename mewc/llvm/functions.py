"""A function as LLVM IR. Each local is an `alloca`, which LLVM's first pass makes into SSA values."""

from __future__ import annotations

from typing import Final, final

import mewc.flat.nodes as flat
from mewc.closed.nodes import Function, Role
from mewc.diagnostics.source import NO_SPAN
from mewc.flat.nodes import F32, I32, I64, POINTER, Binary, Load, Local, Piece, Unary, Value
from mewc.llvm.module import TYPES, Module, constant_text, result_type

# For integers and for floats. None has `nsw`, as Mew's integers wrap.
_BINARY: Final = {
    flat.ADD: ("add", "fadd"),
    flat.SUBTRACT: ("sub", "fsub"),
    flat.MULTIPLY: ("mul", "fmul"),
    flat.AND: ("and", ""),
    flat.OR: ("or", ""),
    flat.XOR: ("xor", ""),
    flat.DIVIDE: ("sdiv", "fdiv"),
    flat.DIVIDE_UNSIGNED: ("udiv", ""),
    flat.REMAINDER: ("srem", ""),
    flat.REMAINDER_UNSIGNED: ("urem", ""),
    flat.SHIFT_LEFT: ("shl", ""),
    flat.SHIFT_RIGHT: ("ashr", ""),
    flat.SHIFT_RIGHT_UNSIGNED: ("lshr", ""),
    flat.EQUAL: ("icmp eq", "fcmp oeq"),
    flat.NOT_EQUAL: ("icmp ne", "fcmp une"),
    flat.LESS: ("icmp slt", "fcmp olt"),
    flat.LESS_EQUAL: ("icmp sle", "fcmp ole"),
    flat.GREATER: ("icmp sgt", "fcmp ogt"),
    flat.GREATER_EQUAL: ("icmp sge", "fcmp oge"),
    flat.BELOW: ("icmp ult", ""),
    flat.BELOW_EQUAL: ("icmp ule", ""),
    flat.ABOVE: ("icmp ugt", ""),
    flat.ABOVE_EQUAL: ("icmp uge", ""),
}
_CASTS: Final = {
    flat.EXTEND: "sext",
    flat.EXTEND_UNSIGNED: "zext",
    flat.TRUNCATE: "trunc",
    flat.TO_FLOAT: "sitofp",
    flat.TO_FLOAT_UNSIGNED: "uitofp",
    flat.TO_INTEGER: "fptosi",
}
_INTRINSICS: Final = {
    flat.SQUARE_ROOT: "llvm.sqrt.f64",
    flat.ABSOLUTE: "llvm.fabs.f64",
    flat.ROUND: "llvm.rint.f64",
    flat.FLOOR: "llvm.floor.f64",
    flat.CEILING: "llvm.ceil.f64",
}


def _attributes(function: Function | None) -> str:
    if function is None:
        return ""
    text = (" cold" if function.is_cold else "") + (" noreturn" if function.never_returns else "")
    if function.role is Role.WRAPPER or function.role is Role.PART:
        return text + (" alwaysinline" if function.role is Role.WRAPPER else " noinline")
    return text + (" inlinehint" if function.is_worth_inlining() else "")


def _name(local: Local) -> str:
    return f"%{'_' if local.name[:1].isdigit() else ''}{local.name}.{local.index}"


def _range(type: str, limit: int) -> str:
    return f"{type} 0, {type} {-limit if type == 'i32' and limit == 1 << 31 else limit}"


def _stored_type(piece: Piece) -> str:
    return TYPES[piece.kind] if piece.size >= 4 else f"i{8 * piece.size}"


def _parameter(local: Local) -> str:
    type = TYPES[local.kind]
    facts = f" range({_range(type, local.limit).replace(', ' + type, ',')})" if local.limit else ""
    facts += f" nonnull dereferenceable({local.reaches})" if local.reaches else ""
    return f"{type}{facts}{' noalias' if local.is_exclusive else ''} {_name(local)}.in"


@final
class FunctionPrinter:
    """A recursive function may be printed at several levels. Each calls the next, which is inlined."""

    def __init__(self, module: Module, function: flat.Function, level: int, levels: int) -> None:
        self.level = level
        self.levels = levels
        self.module = module
        self.function = function
        self.lines: list[tuple[str, int]] = []
        self.span = function.span
        self.subprogram = ""
        if function.source is not None and self.span:
            self.subprogram = module.subprogram(function.source.full_name(), self.span)
        self._location = ""
        self._count = 0
        self._is_open = True  # The current block has no terminator yet.

    def print(self) -> list[tuple[str, int]]:
        function, lines = self.function, self.lines
        parameters = ", ".join([_parameter(each) for each in function.parameters])
        attributes = " alwaysinline" if self.level else _attributes(function.origin)
        heading = f"{result_type(function.results)} {self._copy_name(self.level)}({parameters}){attributes} #0"
        linkage = "" if function.origin is None else "internal "
        place = f" !dbg {self.subprogram}" if self.subprogram else ""
        lines.append((f"define {linkage}{heading}{place} {{", self.span))
        lines.extend([(f"  {_name(each)} = alloca {TYPES[each.kind]}", NO_SPAN) for each in function.locals])
        for slot in function.slots:
            lines.append((f"  %slot{slot.index} = alloca [{slot.size} x i8], align 8", NO_SPAN))
        for each in function.parameters:
            self._assign(each, _name(each) + ".in")
        for statement in function.body:
            if isinstance(statement, flat.Label):
                self._begin(f"L{statement.index}")
            else:
                if not self._is_open:
                    self._begin(self._new("dead"))
                self._credit(statement.span)
                self._statement(statement)
        lines.append(("}", NO_SPAN))
        return lines

    def _copy_name(self, level: int) -> str:
        return "@" + self.function.symbol.name + (f".level{level}" if level else "")

    def _credit(self, span: int) -> None:
        if span != NO_SPAN and self.subprogram:
            self.span, self._location = span, self.module.location(self.subprogram, span)

    def _new(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def _do(self, instruction: str) -> None:
        self.lines.append((f"  {instruction}{self._location}", self.span))

    def _let(self, instruction: str) -> str:
        name = self._new("%v")
        self._do(f"{name} = {instruction}")
        return name

    def _end(self, terminator: str) -> None:
        self._do(terminator)
        self._is_open = False

    def _begin(self, label: str) -> None:
        if self._is_open:
            self._do("br label %" + label)
        self.lines.append((label + ":", NO_SPAN))
        self._is_open = True

    def _assign(self, local: Local, value: str) -> None:
        self._do(f"store {TYPES[local.kind]} {value}, ptr {_name(local)}")

    def _branch(self, condition: Value, label: str, is_rare: bool) -> str:
        """Gives the label of the other way."""
        other, weights = self._new("next"), self.module.rarely() if is_rare else ""
        self._end(f"br i1 {self._condition(condition)}, label %{label}, label %{other}{weights}")
        return other

    def _statement(self, node: flat.Statement) -> None:
        if isinstance(node, flat.Assign):
            self._assign(node.local, self._value(node.value))
        elif isinstance(node, flat.Store):
            value, type = self._value(node.value), _stored_type(node.place.piece)
            value = self._let(f"trunc i32 {value} to {type}") if node.place.piece.size < 4 else value
            self._do(f"store {type} {value}, {self._typed(node.place.address)}{self.module.region(node.place.region)}")
        elif isinstance(node, flat.Call):
            self._call(node)
        elif isinstance(node, flat.Branch):
            self._begin(self._branch(node.condition, f"L{node.target.index}", node.target.is_rare))
        elif isinstance(node, flat.Jump):
            self._end(f"br label %L{node.target.index}")
        elif isinstance(node, flat.Check):
            failed = self._new("failed")
            passed = self._branch(node.condition, failed, True)
            self._begin(failed)
            self._call(node.failure)
            self._end("unreachable")
            self._begin(passed)
        elif isinstance(node, flat.Switch):
            arms = " ".join([f"i32 {key}, label %L{node.targets[index].index}" for index, key in enumerate(node.keys)])
            self._end(f"switch {self._typed(node.subject)}, label %L{node.otherwise.index} [{arms}]")
        elif isinstance(node, flat.Return):
            self._return(node.values)
        elif isinstance(node, flat.Copy):
            self._copy(node)
        else:
            self._end("unreachable")

    def _copy(self, node: flat.Copy) -> None:
        name, source = "llvm.memset.p0.i64", "i8 0"
        if node.source is not None:
            name, source = "llvm.memcpy.p0.p0.i64", self._typed(node.source)
        self.module.declare(name, "void", f"ptr, {source.partition(' ')[0]}, i64, i1")
        self._do(f"call void @{name}({self._typed(node.target)}, {source}, i64 {node.size}, i1 false)")

    def _return(self, values: list[Value]) -> None:
        if len(values) < 2:
            self._end("ret " + (self._typed(values[0]) if values else "void"))
            return
        type, whole = result_type(self.function.results), "poison"
        for index, value in enumerate(values):
            whole = self._let(f"insertvalue {type} {whole}, {self._typed(value)}, {index}")
        self._end(f"ret {type} {whole}")

    def _call(self, node: flat.Call) -> None:
        self._credit(self.span)  # LLVM insists on a line for each call.
        target, results = node.target, node.results
        type = result_type([each.kind for each in results])
        if isinstance(target, flat.Symbol) and target.is_external:
            parameters = "..." if node.may_be_variadic else ", ".join([TYPES[each.kind] for each in node.arguments])
            self.module.declare(target.name, type, parameters)
        arguments = ", ".join([self._typed(each) for each in node.arguments])
        is_recursive = target is self.function.symbol
        name = self._copy_name((self.level + 1) % self.levels) if is_recursive else self._value(target)
        call = f"call {type}{' (...)' if node.may_be_variadic else ''} {name}({arguments})"
        if not results:
            self._do(call)
            return
        whole = self._let(call)
        for index, result in enumerate(results):
            self._assign(result, whole if len(results) == 1 else self._let(f"extractvalue {type} {whole}, {index}"))

    def _typed(self, value: Value) -> str:
        return f"{TYPES[value.kind]} {self._value(value)}"

    def _value(self, value: Value) -> str:
        if isinstance(value, Local):
            return self._let(f"load {TYPES[value.kind]}, ptr {_name(value)}")
        if isinstance(value, flat.Constant):
            return constant_text(value)
        if isinstance(value, Load):
            return self._load(value)
        if flat.EQUAL <= value.op <= flat.NOT:
            return self._let(f"zext i1 {self._condition(value)} to i32")
        if isinstance(value, Binary):
            return self._binary(value)
        if isinstance(value, Unary):
            return self._unary(value)
        if isinstance(value, flat.Slot):
            return f"%slot{value.index}"
        assert isinstance(value, flat.Symbol)
        if value.is_thread_local:
            variable = "external dso_local thread_local(localexec) global [0 x ptr]"
            self.module.declared[value.name] = f"@{value.name} = {variable}"
        return "@" + value.name

    def _load(self, load: Load) -> str:
        piece, type = load.piece, _stored_type(load.piece)
        facts = ", !range " + self.module.node(f"!{{{_range(type, piece.limit)}}}") if piece.limit else ""
        value = self._let(f"load {type}, {self._typed(load.address)}{self.module.region(load.region)}{facts}")
        return self._let(f"{'sext' if piece.is_signed else 'zext'} {type} {value} to i32") if piece.size < 4 else value

    def _condition(self, value: Value) -> str:
        if isinstance(value, Unary) and value.op == flat.NOT:
            return self._let(f"xor i1 {self._condition(value.operand)}, true")
        if isinstance(value, Binary) and flat.EQUAL <= value.op < flat.NOT:
            return self._binary(value)
        return self._let(f"icmp ne {self._typed(value)}, 0")

    def _binary(self, value: Binary) -> str:
        op, right, left = value.op, value.right, self._typed(value.left)
        if op == flat.INDEX:
            index = self._let(f"zext nneg {self._typed(right)} to i64")
            return self._let(f"getelementptr inbounds [{value.number} x i8], {left}, i64 {index}")
        if isinstance(right, Load) and op == flat.AFTER:
            memory = f"ptr elementtype(ptr) {self._value(right.address)}"
            return self._let(
                f'call nonnull ptr asm "", "=r,0,*m"({left}, {memory}) nounwind willreturn memory(argmem: read)'
            )
        second = self._value(right)
        if right.kind == I32 and value.left.kind == I64:
            second = self._let(f"zext i32 {second} to i64")
        names = _BINARY[op]
        return self._let(f"{names[1] if right.kind >= F32 else names[0]} {left}, {second}")

    def _unary(self, value: Unary) -> str:
        op, type, operand = value.op, TYPES[value.kind], self._typed(value.operand)
        if op == flat.OFFSET:
            return self._let(f"getelementptr inbounds i8, {operand}, i64 {value.number}")
        if op == flat.NEGATE:
            return self._let(f"fneg {operand}" if value.kind >= F32 else f"mul {operand}, -1")
        if op == flat.NARROW:
            narrow = f"i{8 * value.number}"
            return self._let(f"sext {narrow} {self._let(f'trunc {operand} to {narrow}')} to i32")
        if op in _INTRINSICS:
            self.module.declare(_INTRINSICS[op], "double", "double")
            return self._let(f"call double @{_INTRINSICS[op]}({operand})")
        if op == flat.RESIZE:
            return self._let(f"{'fptrunc' if value.kind == F32 else 'fpext'} {operand} to {type}")
        if op == flat.BITS:
            return self._let(f"{'ptrtoint' if value.operand.kind == POINTER else 'bitcast'} {operand} to i64")
        return self._let(f"{_CASTS[op]} {operand} to {type}")

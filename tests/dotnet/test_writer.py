"""The ECMA-335 writer on its own, judged by System.Reflection.Metadata, dncil, construct and the CLR."""

import math
import random
import struct

import construct
import pytest
from dncil.cil.body.reader import read_method_body_from_bytes
from hypothesis import given, settings
from hypothesis import strategies as st
from librt.strings import BytesWriter

from harness.assemblies import start_clr
from mewc.cil.ecma import flags, layouts, tables
from mewc.cil.ecma import opcodes as op
from mewc.cil.ecma import signatures as sig
from mewc.cil.ecma.code import Code, Label
from mewc.cil.ecma.formats import pack
from mewc.cil.ecma.heaps import FormatLimitError, Heaps
from mewc.cil.ecma.module import Module
from mewc.cil.ecma.pdb import Pdb
from mewc.cil.ecma.pe import write_image
from mewc.cil.ecma.reader import Image

STATIC = flags.PUBLIC | flags.STATIC
NO_ARGUMENTS = sig.method(False, 0, sig.I32, [])


class Sample:
    """A module with one public class, to which a test adds."""

    def __init__(self):
        self.module = Module("sample")
        self.core = self.module.assembly_ref("System.Runtime", (10, 0, 0, 0), bytes.fromhex("b03f5f7f11d50a3a"))
        self.object = self.module.type_ref(self.core, "System", "Object")
        self.type = self.module.add_type(flags.TYPE_PUBLIC, "", "First", self.object)

    def write(self):
        self.dll, _ = write_image(self.module, Pdb(bytes(range(16))))
        return self.dll

    def reader(self):
        start_clr()
        import clr

        clr.AddReference("System.Reflection.Metadata")
        from System.IO import MemoryStream
        from System.Reflection.Metadata import PEReaderExtensions
        from System.Reflection.PortableExecutable import PEReader

        self.keep_alive = PEReader(MemoryStream(self.write()))
        return PEReaderExtensions.GetMetadataReader(self.keep_alive)

    def load(self):
        start_clr()
        from System.IO import MemoryStream
        from System.Runtime.Loader import AssemblyLoadContext

        return AssemblyLoadContext(None, True).LoadFromStream(MemoryStream(self.write()))


def row_size(reader, table):
    from System.Reflection.Metadata.Ecma335 import MetadataReaderExtensions, TableIndex

    return MetadataReaderExtensions.GetTableRowSize(reader, TableIndex(table))


def token_of(handle):
    from System.Reflection.Metadata.Ecma335 import MetadataTokens

    return MetadataTokens.GetToken(handle)


# Where the indexes into the Field table widen: in HasCustomAttribute, HasConstant, and plainly.
@pytest.mark.parametrize("count", [2047, 2048, 16383, 16384, 65534, 65535, 65536])
def test_rows_on_both_sides_of_each_index_width(count):
    sample = Sample()
    module = sample.module
    for number in range(count):
        last = module.add_field(STATIC | flags.FIELD_LITERAL, f"f{number % 100}", sig.I32)
    module.set_constant(last, sig.I32, struct.pack("<i", count))
    obsolete = module.type_ref(sample.core, "System", "ObsoleteAttribute")
    module.add_attribute(last, module.member_ref(obsolete, ".ctor", sig.method(True, 0, sig.VOID, [])))
    module.add_type(flags.TYPE_PUBLIC, "", "Empty", sample.object)  # Its field list starts one past the last row.
    reader = sample.reader()
    from System.Reflection.Metadata.Ecma335 import MetadataTokens

    types = [reader.GetTypeDefinition(handle) for handle in reader.TypeDefinitions]
    assert [type.GetFields().Count for type in types[:3]] == [0, count, 0]
    field = reader.GetFieldDefinition(MetadataTokens.FieldDefinitionHandle(count))
    assert reader.GetBlobReader(reader.GetConstant(field.GetDefaultValue()).Value).ReadInt32() == count
    assert field.GetCustomAttributes().Count == 1
    assert row_size(reader, tables.CUSTOM_ATTRIBUTE) == (6 if count < 2048 else 8)
    assert Image(sample.dll).rows[tables.CONSTANT][0][1] == last


@pytest.mark.parametrize("table", [tables.METHOD_DEF, tables.PARAM])
@pytest.mark.parametrize("count", [65534, 65535, 65536])
def test_a_list_that_starts_past_the_last_row(table, count):
    sample = Sample()
    module = sample.module
    module.add_method(STATIC, 0, "first", NO_ARGUMENTS, 0)
    while module.tables[table].row_count() < count:
        if table == tables.PARAM:
            module.add_parameter(0, 1, "p")
        else:
            module.add_method(STATIC, 0, "more", NO_ARGUMENTS, 0)
    module.add_type(flags.TYPE_PUBLIC, "", "Empty", sample.object)
    if table == tables.PARAM:
        module.add_method(STATIC, 0, "last", NO_ARGUMENTS, 0)
    reader = sample.reader()
    if table == tables.PARAM:
        counts = [reader.GetMethodDefinition(handle).GetParameters().Count for handle in reader.MethodDefinitions]
    else:
        counts = [reader.GetTypeDefinition(handle).GetMethods().Count for handle in reader.TypeDefinitions][1:]
    assert counts[0] >= count and counts[1] == 0


@pytest.mark.parametrize("count", [8191, 8192, 16383, 16384, 32767, 32768, 65535, 65536])
def test_type_rows_on_both_sides_of_each_index_width(count):
    sample = Sample()
    module = sample.module
    while module.tables[tables.TYPE_DEF].row_count() < count:
        last = module.add_type(flags.TYPE_NESTED_PUBLIC, "", "T", sample.type)
    module.nest(last, sample.type)
    module.add_interface(sample.type, last)
    module.add_bound(module.add_generic_parameter(last, 0, "P"), last)
    module.member_ref(last, "member", NO_ARGUMENTS)
    reader = sample.reader()
    from System.Reflection.Metadata.Ecma335 import MetadataTokens

    definition = reader.GetTypeDefinition(MetadataTokens.TypeDefinitionHandle(count))
    assert token_of(definition.BaseType) == sample.type
    parameter = reader.GetGenericParameter(definition.GetGenericParameters()[0])
    assert token_of(reader.GetGenericParameterConstraint(parameter.GetConstraints()[0]).Type) == last
    assert token_of(reader.GetMemberReference(MetadataTokens.MemberReferenceHandle(1)).Parent) == last
    assert (
        token_of(reader.GetInterfaceImplementation(MetadataTokens.InterfaceImplementationHandle(1)).Interface) == last
    )


@pytest.mark.parametrize("size", range(65528, 65542))
def test_heaps_on_both_sides_of_64_kilobytes(size):
    sample = Sample()
    module, heaps = sample.module, sample.module.heaps
    heaps.string("x" * (size - len(heaps.strings) - 3))
    heaps.blob(bytes(size - len(heaps.blobs) - 7))
    module.add_field(STATIC, "z", sig.I64)
    assert len(heaps.strings) == len(heaps.blobs) == size
    reader = sample.reader()
    field = reader.GetFieldDefinition(next(iter(reader.FieldDefinitions)))
    assert (reader.GetString(field.Name), bytes(reader.GetBlobBytes(field.Signature))) == ("z", sig.FIELD + sig.I64)


def test_user_strings_end_where_a_token_does():
    heaps = Heaps()
    heaps.user_string("a" * ((0xFF_FFFF - 6) // 2))
    assert heaps.user_string("last") >> 24 == 0x70
    assert heaps.user_string("last") & tables.ROW_MASK > 0xFF_FFF0
    with pytest.raises(FormatLimitError):
        heaps.user_string("one too many")


def test_sorting_keeps_what_points_into_a_sorted_table():
    sample = Sample()
    module = sample.module
    disposable = module.type_ref(sample.core, "System", "IDisposable")
    comparable = module.type_ref(sample.core, "System", "IComparable")
    second = module.add_type(flags.TYPE_PUBLIC, "", "Second`2", sample.object)
    module.add_bound(module.add_generic_parameter(second, 1, "B"), comparable)
    module.add_generic_parameter(second, 0, "A")
    code = Code()
    code.leave_method(op.RET)
    body = module.add_body(code, code.finish(), 0)
    method = module.add_method(STATIC, 0, "run", sig.method(False, 1, sig.VOID, []), body)
    module.add_bound(module.add_generic_parameter(method, 0, "M"), disposable)
    type = sample.load().GetType("Second`2")
    parameters = [*type.GetGenericArguments(), *type.GetMethod("run").GetGenericArguments()]
    found = [(each.Name, [bound.Name for bound in each.GetGenericParameterConstraints()]) for each in parameters]
    assert found == [("A", []), ("B", ["IComparable"]), ("M", ["IDisposable"])]


# Each step is some padding, then a branch to the start of some step. Sizes cluster where short branches end.
STEPS = st.lists(
    st.tuples(st.sampled_from([0, 1, 2, 30, 60, 61, 120, 123, 124, 125, 126, 127, 128]), st.integers(0, 9))
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(STEPS)
def test_every_branch_reaches_its_label(steps):
    module, code = Module("branches"), Code()
    labels = [Label() for _ in range(len(steps) + 1)]
    targets = [labels[(index + distance - 4) % len(labels)] for index, (_, distance) in enumerate(steps)]
    for label, target, (padding, _) in zip(labels, targets, steps, strict=False):
        code.place(label)
        for _ in range(padding):
            code.emit(op.NOP)
        code.branch(op.BR, target)
    code.place(labels[-1])
    code.leave_method(op.RET)
    module.add_body(code, code.finish(), 0)
    instructions = read_method_body_from_bytes(module.bodies.getvalue()).instructions
    starts = [instructions[0].offset] + [each.offset + each.size for each in instructions if each.is_br()]
    assert [each.operand for each in instructions if each.is_br()] == [starts[labels.index(each)] for each in targets]


@pytest.mark.parametrize(("padding", "forward", "backward"), [(126, 2, 2), (127, 2, 5), (128, 5, 5)])
def test_a_branch_is_short_exactly_when_it_reaches(padding, forward, backward):
    for size, is_forward in ((forward, True), (backward, False)):
        code, label = Code(), Label()
        code.branch(op.BR, label) if is_forward else code.place(label)
        for _ in range(padding):
            code.emit(op.NOP)
        code.place(label) if is_forward else code.branch(op.BR, label)
        assert len(code.finish()) == padding + size


@pytest.mark.parametrize("value", [0, 3, -3, 63, 64, -64, -65, 8191, 8192, -8192, -8193, 2**28 - 1, -(2**28)])
def test_compressed_integers(value):
    sample = Sample()
    out = BytesWriter()
    sig.write_signed(out, value)
    sig.write_unsigned(out, abs(value) * 2 - (value < 0))
    offset = sample.module.heaps.blob(out.getvalue())
    reader = sample.reader()
    from System.Reflection.Metadata.Ecma335 import MetadataTokens

    blob = reader.GetBlobReader(MetadataTokens.BlobHandle(offset))
    assert blob.ReadCompressedSignedInteger() == value
    assert blob.ReadCompressedInteger() == abs(value) * 2 - (value < 0)


@pytest.mark.parametrize("name", layouts.RECORDS)
def test_a_record_has_the_bytes_that_construct_gives_it(name):
    chance = random.Random(name)
    fields = {
        field.name: field.parse(chance.randbytes(field.sizeof()))
        for field in layouts.RECORDS[name].subcons
        if not isinstance(field.subcon, construct.Const)
    }
    assert pack(name, **fields) == layouts.RECORDS[name].build(fields)


@pytest.mark.parametrize(("other_rows", "heap_size"), [(0, 0), (3000, 70_000), (20_000, 0), (70_000, 70_000)])
def test_every_table_has_the_bytes_that_construct_gives_it(other_rows, heap_size):
    chance = random.Random(other_rows)
    metadata = tables.Metadata()
    metadata.heaps.string("s" * heap_size)
    metadata.heaps.blob(bytes(heap_size))
    targets = {name: [name] for name in layouts.TABLES} | {k: v.split() for k, v in layouts.CODED_INDEXES.items()}
    tag_bits = {kind: math.ceil(math.log2(len(names))) for kind, names in targets.items()}
    wide = {kind: other_rows + 3 >= 2 ** (16 - bits) for kind, bits in tag_bits.items()}
    wide |= {"#Strings": heap_size > 0, "#Blob": heap_size > 0, "#GUID": False}

    def cell(column, row):
        """As the writer is given it, and as it is stored. Both grow with the row, so that no table is reordered."""
        kind = column.subcon.docs
        if kind not in targets:
            return (row * 1000 + chance.randrange(1000),) * 2
        target = [name for name in targets[kind] if name != "-"][-1]
        return layouts.TABLES[target][0] << 24 | row, row << tag_bits[kind] | targets[kind].index(target)

    expected = b""
    for number, layout, _ in sorted(layouts.TABLES.values(), key=lambda table: table[0]):
        for row in (1, 2, 3):
            cells = {column.name: cell(column, row) for column in layout.subcons}
            metadata.tables[number].add([given for given, _ in cells.values()])
            expected += layout.build({name: stored for name, (_, stored) in cells.items()}, wide=wide)
    counts = layouts.RECORDS["row_count"].build({"rows": 3}) * len(layouts.TABLES)
    assert counts + expected in metadata.serialize(b"v4.0.30319", [], [other_rows] * tables.TABLE_COUNT)

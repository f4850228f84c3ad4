"""`mew emit il` reads back what was written."""

import re

import dnfile
from dncil.cil.body.reader import read_method_body_from_bytes

import mewc
from harness.projects import ROOT

SOURCE = """\
pub fn scale(values: f32[], unsigned: u32) -> string {
    if unsigned > 300 {
        values[0] *= 1.5;
    }
    return "say \\"é\\"\\n";
}
"""


def test_a_function_reads_as_il_assembly(project):
    listing = project.write(SOURCE).output("emit", "il", "--debug", "--function", "scale")
    assert listing.startswith(".method public static string Functions::scale(float32[] values, uint32 unsigned)\n")
    for line in ("ldc.i4 300", "ble.un.s IL_", "ldelem.r4", "ldc.r4 1.5", 'ldstr "say \\"é\\"\\n"'):
        assert f": {line}" in listing


def test_an_independent_disassembler_sees_the_same_instructions(tmp_path):
    program = ROOT / "tests/programs/generics/features_in_pairs.mew"
    mewc.build(program, output=tmp_path)
    data = (tmp_path / "features_in_pairs.dll").read_bytes()
    image = dnfile.dnPE(data=data)
    expected = []
    for row in image.net.mdtables.MethodDef:
        if row.Rva:
            body = read_method_body_from_bytes(data[image.get_offset_from_rva(row.Rva) :])
            expected += [(f"{each.offset - body.header_size:04x}", each.mnemonic) for each in body.instructions]
    listed = re.findall(r"(?m)^ +IL_(\w+): (\S+)", mewc.emit("il", program, derived=True))
    assert [(offset, name.rstrip(".")) for offset, name in expected] == listed

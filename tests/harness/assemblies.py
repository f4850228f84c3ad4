"""Two second opinions on an assembly: an independent reader, and a real CLR hosted in this process."""

import faulthandler
import functools
import tempfile
from pathlib import Path

import dnfile
from dncil.cil.body.reader import read_method_body_from_bytes

from csharp import write_runtime_config
from harness.platforms import IS_WINDOWS
from mewc.toolchain.dotnet import find_dotnet

_HARMLESS_WARNINGS = ("Byte 0x00 makes up",)  # A tiny file's padding.
_checked = set()


@functools.cache
def start_clr():
    """After this, `import System` works."""
    import pythonnet

    if pythonnet.get_runtime_info():
        return
    if IS_WINDOWS:
        faulthandler.disable()  # There it sees faults first, also those that the CLR causes and handles itself.
    with tempfile.TemporaryDirectory() as folder:
        config = write_runtime_config(Path(folder, "host.dll"))
        pythonnet.load("coreclr", runtime_config=str(config), dotnet_root=find_dotnet().root)
        import clr  # noqa: F401


def load_folder(folder):
    """Every assembly of an output folder by name, apart from those of any other folder."""
    start_clr()
    from System.IO import File, MemoryStream
    from System.Runtime.Loader import AssemblyLoadContext

    context = AssemblyLoadContext(str(folder), False)
    # Ours first: pythonnet looks into each as it loads, and would take what that needs from another folder's context.
    paths = sorted(Path(folder).glob("*.dll"), key=lambda path: (not path.name.startswith("Mew."), path.name))
    return {path.stem: context.LoadFromStream(MemoryStream(File.ReadAllBytes(str(path)))) for path in paths}


def check_folder(folder):
    """Reads and JIT-compiles each assembly in an output folder that has not passed before."""
    for name, assembly in load_folder(folder).items():
        data = Path(folder, f"{name}.dll").read_bytes()
        if hash(data) not in _checked:
            read_everything(data)
            compile_every_method(assembly)
            _checked.add(hash(data))


def read_everything(data):
    image = dnfile.dnPE(data=data)
    assert not [text for text in image.get_warnings() if not any(part in text for part in _HARMLESS_WARNINGS)]
    for row in image.net.mdtables.MethodDef or ():
        if row.Rva:
            body = read_method_body_from_bytes(data[image.get_offset_from_rva(row.Rva) :])
            assert sum(instruction.size for instruction in body.instructions) == body.code_size, row.Name


def compile_every_method(assembly):
    """Raises if the CLR rejects a type or a method. Gives the number of methods."""
    from System import Array, RuntimeTypeHandle, Type
    from System.Reflection import BindingFlags as Flags
    from System.Runtime.CompilerServices import RuntimeHelpers

    everything = Flags.Public | Flags.NonPublic | Flags.Static | Flags.Instance | Flags.DeclaredOnly
    shared = Type.GetType("System.__Canon").TypeHandle  # Stands for every reference type, and meets every bound.
    count = 0
    for owner in assembly.GetTypes():
        for method in [*owner.GetMethods(everything), *owner.GetConstructors(everything)]:
            if method.GetMethodBody() is None:
                continue
            arity = len(owner.GetGenericArguments())
            if method.IsGenericMethod:
                arity += len(method.GetGenericArguments())
            try:
                RuntimeHelpers.PrepareMethod(method.MethodHandle, Array[RuntimeTypeHandle]([shared] * arity))
            except Exception as error:
                raise AssertionError(f"the JIT rejects {owner.FullName}::{method.Name}: {error}") from None
            count += 1
    return count

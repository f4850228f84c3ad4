"""The whole shared framework, imported and called."""

import random
import shutil

import pytest

import mewc
from csharp import compile_csharp
from harness.assemblies import check_folder
from mewc.interop import host_members, lookup
from mewc.interop.importer import Importer
from mewc.symbols.host import Passing, passing_of
from mewc.symbols.model import ConstantSymbol, FieldSymbol, FunctionSymbol, PropertySymbol
from mewc.symbols.types import ArrayType, FunctionType, NamedType


@pytest.fixture(scope="module")
def framework():
    """A sample of the types that are not generic, each with the members that it declares."""
    importer = Importer([])
    index = importer.indexes()[0]
    names = [f"{namespace}.{name}" for namespace in index.namespaces for name in index.contents(namespace).places]
    assert len(names) > 3500
    types = [importer.type_named(name) for name in names]
    members = {}
    for symbol in random.Random(5).sample([symbol for symbol in types if not symbol.type_parameters], 900):
        names = [name for name in importer.records[symbol].member_names() if name[0] != "["]
        members[symbol] = [member for name in names for member in host_members.declared(importer, symbol, name)]
    return importer, types, members


def test_every_type_imports_through_a_public_assembly(framework):
    assemblies = {symbol.host.assembly for symbol in framework[1]}
    assert not [
        name for name in assemblies if name.startswith("System.Private.") or name in ("mscorlib", "netstandard")
    ]


def spell(type):
    if isinstance(type, NamedType):
        arguments = ", ".join(map(spell, type.arguments))
        if type.symbol.is_tuple:
            return f"({arguments})"
        return f"{type.symbol.namespace}.{type.symbol.name}" + (f"<{arguments}>" if arguments else "")
    if isinstance(type, ArrayType):
        return f"({spell(type.element)})[]" if isinstance(type.element, FunctionType) else f"{spell(type.element)}[]"
    if isinstance(type, FunctionType):
        return f"fn({', '.join(map(spell, type.parameters))}) -> {spell(type.result)}"
    return str(type)


def use_of(number, importer, symbol, member):
    """A function that uses the member with arguments of exactly its types."""
    owner = spell(symbol.own_type())
    parameters = [] if member.is_static else [f"mut value: {owner}"]
    reached = f"{owner}::{member.name}" if member.is_static else f"value.{member.name}"
    if isinstance(member, FunctionSymbol):
        parameters += [f"mut p{index}: {spell(p.type)}" for index, p in enumerate(member.parameters)]
        words = [passing_of(member, index) for index in range(len(member.parameters))]
        arguments = [f"{'ref' if word is Passing.IN else word.value} p{index}" for index, word in enumerate(words)]
        body = f"{reached}({', '.join(arguments)});"
        if member.name.startswith("op_") and member.name.endswith("plicit"):
            body = f"let converted: {spell(member.result)} = {body}"
    elif member in importer.events:
        parameters.append(f"given: {spell(member.type)}")
        body = f"{reached} += given;"
    elif isinstance(member, FieldSymbol) or (isinstance(member, PropertySymbol) and not member.getter):
        parameters.append(f"given: {spell(member.type)}")
        body = f"{reached} = given;"
    else:
        assert isinstance(member, ConstantSymbol | PropertySymbol)
        body = f"{reached};"
    return f"pub fn use_{number}({', '.join(parameters)}) {{ {body} }}\n"


def is_plainly_usable(importer, symbol, member):
    """Leaves out what C# too refuses in such a function, and what would need type arguments."""
    marks = [importer.member_marks.get(member, {}), importer.records[symbol].marks]
    function = (member.getter or member.setter) if isinstance(member, PropertySymbol) else member
    if isinstance(function, FunctionSymbol):
        marks.append(function.host.marks)
        if function.generics or function.host.has_modifier(host_members.INIT_MODIFIER):
            return False
    is_reached = symbol.name != "Void" and (member.is_static or member.owner is symbol.own_type())
    is_marked = any("Obsolete" in each or "RequiredMember" in each for each in marks)
    return is_reached and not is_marked and not lookup.why_unusable(importer, member)


def test_calls_to_a_broad_sample_of_members_are_jit_compiled(framework, project):
    importer, _, members = framework
    pairs = [(symbol, member) for symbol, found in members.items() for member in found]
    usable = [pair for pair in pairs if is_plainly_usable(importer, *pair)]
    sample = random.Random(5).sample(usable, 1500)
    project.write("".join(use_of(number, importer, *pair) for number, pair in enumerate(sample)))
    mewc.build("main.mew", output=project.folder / "out", verify=True)
    check_folder(project.folder / "out")


def test_any_assembly_can_be_referenced_and_is_copied(project):
    source = """
        namespace Shop.Stock {
            public enum Size : byte { Small = 1, Large = 200 }
            public class Item {
                public Item(string name, Size size = Size.Large) { Name = name; Size = size; }
                public string Name { get; }
                public Size Size;
                public static int Apply(System.Func<int, int> f, params int[] all) { return f(all.Length); }
            }
        }
        public static class Loose { public const long Big = 1L << 40; }
    """
    program = """
        #reference "dll:vendor/Shop.dll"
        use shop.stock;
        let item = Item::new("hat");
        println($"{item.Name} {item.Size} {Item::Apply(|n| n * 10, 1, 2, 3)} {Loose::Big}");
    """
    project.write({"vendor/Shop.cs": source, "main.mew": program})
    compile_csharp("-target:library", "-out:vendor/Shop.dll", "vendor/Shop.cs")
    assert project.output("run") == "hat Large 30 1099511627776\n"
    assert list(project.folder.glob(".mew/**/Shop.dll"))

    (project.folder / "vendor/Shop.dll").rename("vendor/Renamed.dll")
    shutil.rmtree(".mew")
    program = program.replace("Shop.dll", "Renamed.dll")
    assert project.write(program).output("run") == "hat Large 30 1099511627776\n"
    assert "MEW2700" in project.mew("check", "--target", "native").stderr


def test_a_file_that_is_no_assembly_is_named(project):
    project.write({"Fake.dll": "text", "main.mew": '#reference "dll:Fake.dll"'})
    ended = project.mew("check")
    assert ended.returncode == 1
    assert "`Fake.dll` is not a .NET assembly" in ended.stderr


def test_a_program_that_names_nothing_of_dotnet_builds_no_index(project):
    project.write('println("hello");\nprintln(misspelt);')
    assert "MEW2009" in project.mew("check", env={"MEW_CACHE": project.folder / "cache"}).stderr
    assert not (project.folder / "cache" / "framework-index").exists()

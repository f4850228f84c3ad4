"""A Mew library as C# and Python see it."""

import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import mewc
from csharp import compile_csharp
from harness.assemblies import start_clr
from harness.sdk import csharp_host

SHOP = Path(__file__).parent / "shop"


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    mewc.build(SHOP, output=folder)
    return folder


def test_from_csharp(output, tmp_path):
    shutil.copytree(output, tmp_path, dirs_exist_ok=True)
    ended = subprocess.run(csharp_host(tmp_path, SHOP / "Customer.cs", "-warnaserror"), capture_output=True, text=True)
    assert ended.stdout.splitlines() == [
        "pen pen at 150 150 0 20",
        "5 192 42",
        "<4>",
        "card(visa) True visa False",
        "7 both(percent(5), percent(2)) True",
        "5",
        "pen True 3",
        "1F600",
        "1 a 1970 2147483647",
        "A type argument is not one of Mew's number types",
        "refusing",
        "closed",
        "a=1 b=2 0=7 2.5 14 0 2.5",
        "True True False False",
        "both some",
        '{"customer":"Ada","parcels":[{"small":1,"kilos":2.5}],"counts":{"a":1,"b":2,"0":7},"note":null,"priority":3}',
        "Ada True {a: 1, b: 2, 0: 7} some(ring) 3",
        "The union Offer has no JSON form",
        "NotNull True",
        "after 2 after 1 after 2",
        "lost in the post",
        "pen closed",
    ], ended.stderr


def test_the_documentation_has_the_names_that_csharp_looks_for(output, tmp_path):
    members = [
        "Order",
        "Order.customer",
        "Order.add{T}(std.Enumerable{T}, int)",
        "shop.Functions.weight(IEnumerable{Parcel})",
    ]
    crefs = "".join(f'/// <see cref="{member}"/>\n' for member in members)
    (tmp_path / "a.cs").write_text(f"using System.Collections.Generic;\nusing shop;\n{crefs}class A {{ }}")
    references = [f"-r:{path}" for path in output.glob("*.dll")]
    compile_csharp(*references, "-t:library", "-doc:a.xml", "a.cs", cwd=tmp_path)
    (ours,) = output.glob("*.xml")
    summaries = {each.get("name"): each.findtext("summary") for each in ElementTree.parse(ours).iter("member")}
    assert [summaries[see.get("cref")] for see in ElementTree.parse(tmp_path / "a.xml").iter("see")] == [
        "What a customer has ordered, <gift> & all.",
        "Who it is for.",
        "Adds them all.",
        "The sum of the weights.",
    ]


def test_from_python(output):
    start_clr()
    import clr

    clr.AddReference(str(output / "Shop.dll"))
    from shop import Crate, Functions, Item, Offer
    from System import Func, Int32, InvalidOperationException, String

    assert Item("pen", 100).label == "pen at 100"
    assert Functions.total(1, Item("pen", 100)) == 121
    assert Functions.discount(Offer.both(Offer.percent(5), Offer.none())) == 5
    assert Functions.find(1).unwrap().name == "pen"
    assert Crate[Int32](4).map[String](Func[Int32, String](lambda number: "x" * number)).content == "xxxx"
    with pytest.raises(InvalidOperationException, match="closed"):
        Functions.refuse("closed")

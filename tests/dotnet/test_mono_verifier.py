"""Mono's `pedump --verify`, as one more judge of the PE file and its metadata.

It checks the headers, imports, heaps, every table's rows, and the signatures and method headers. Then it comes to the
values of attributes and stops, as it cannot load .NET 10's assemblies.
"""

import shutil
import subprocess

import pytest

import mewc
from harness.projects import ROOT

AS_FAR_AS_IT_GOES = "FAIL: Invalid CustomAttribute content row 0 Could not load ctor"


def verdict(path):
    return subprocess.run(["pedump", "--verify", "metadata", path], capture_output=True, text=True).stdout


@pytest.mark.skipif(not shutil.which("pedump"), reason="mono-utils is not installed")
@pytest.mark.parametrize("source", ["samples/hello", "tests/dotnet/shop"])
def test_our_images_pass(source, tmp_path):
    product = mewc.build(ROOT / source, output=tmp_path, debug=True).path  # It refuses the flag AggressiveOptimization.
    assert verdict(product).startswith(AS_FAR_AS_IT_GOES)
    product.write_bytes(product.read_bytes().replace(b"mscoree.dll", b"another.dll"))
    assert "another.dll" in verdict(product)

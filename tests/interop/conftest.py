from pathlib import Path

import pytest

from csharp import compile_csharp


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """The bytes of Kennel.dll."""
    path, source = tmp_path_factory.mktemp("kennel") / "Kennel.dll", Path(__file__).parent / "kennel/Kennel.cs"
    compile_csharp("-target:library", "-unsafe", "-deterministic", f"-out:{path}", source)
    return path.read_bytes()

"""Every entry of the compiler's table of `std` names something that `std` declares."""

from mewc.driver.compilation import Compilation
from mewc.driver.loading import Project
from mewc.driver.options import Options
from mewc.symbols import known, known_futures


def test_every_entry_is_found(project):
    world = Compilation(Project(str(project.write("").folder / "main.mew")), Options()).world
    for name, entry in (vars(known) | vars(known_futures)).items():
        if isinstance(entry, known.KnownType):
            assert entry.matches(world.known_type(entry).own_type()), name
        elif isinstance(entry, known.KnownFunction):
            assert entry.matches(world.known_function(entry)), name
        elif isinstance(entry, (known.KnownField, known.KnownCase)):
            assert entry.of(world.known_type(entry.owner).own_type()).name == entry.name, name
    for name in known.PURE_INTRINSICS | known.NULL_CHECKED_INTRINSICS:
        assert world.known_function(known.KnownFunction("std.intrinsics", name)).name == name

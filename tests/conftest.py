from zlib import crc32

import pytest

pytest.register_assert_rewrite("harness")


def pytest_addoption(parser):
    parser.addoption("--refresh", action="store_true", help="rewrite the snapshots from what the compiler prints now")
    parser.addoption("--thorough", action="store_true", help="also run the slow tests, as CI does")
    parser.addoption("--slice", type=int, default=1, metavar="N", help="run about one test in N, always the same ones")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        is_quick_enough = config.getoption("--thorough") or not item.get_closest_marker("thorough")
        return is_quick_enough and crc32(item.nodeid.encode()) % config.getoption("--slice") == 0

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    from harness.platforms import NO_NATIVE_TARGET
    from mewc.errors import MewError

    try:
        return (yield)
    except MewError as error:
        if NO_NATIVE_TARGET in str(error):
            pytest.skip(NO_NATIVE_TARGET)
        raise


@pytest.fixture
def snapshot(request):
    """Compares text with a file, which `--refresh` rewrites."""

    def compare(path, text):
        if request.config.getoption("--refresh"):
            path.write_bytes(text.encode())
        assert path.exists(), f"{path.name} is missing: run `pytest --refresh` and read what it wrote"
        assert text == path.read_bytes().decode()

    return compare


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder, which is the current one."""
    from harness.projects import Project

    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)

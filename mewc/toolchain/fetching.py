"""How fetching a package or a repository can fail."""

from enum import Enum, auto

from mewc.errors import MewError


class Cause(Enum):
    MISSING = auto()
    CONFLICT = auto()
    UNREACHABLE = auto()
    OTHER = auto()


class FetchError(MewError):
    """Its message is in the words of the tool that failed."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause

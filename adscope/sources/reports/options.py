"""What a user can tell the reader, for a file that does not say it itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from adscope.core.errors import AdScopeError

# The columns that a user can name.
NAMEABLE = (
    "query",
    "impressions",
    "clicks",
    "cost",
    "conversions",
    "campaign",
    "ad_group",
    "day",
    "status",
    "currency",
)


@dataclass(frozen=True)
class Options:
    # The file's header for each of NAMEABLE that the user named.
    columns: Mapping[str, str] = field(default_factory=dict)
    decimal_mark: str | None = None
    day_first: bool | None = None


class NeedsColumnsError(AdScopeError):
    """Naming the columns would help."""

    def __init__(self, message: str, headers: tuple[str, ...]) -> None:
        super().__init__(message)
        self.headers = headers


class NeedsDecimalMarkError(AdScopeError):
    pass


class NeedsDateOrderError(AdScopeError):
    pass


def quoted(value: object) -> str:
    """A piece of the file, short enough for a message."""
    text = "".join(char for char in " ".join(str(value).split()) if char.isprintable())
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"

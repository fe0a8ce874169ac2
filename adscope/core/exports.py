"""The vocabulary of exports."""

from enum import StrEnum
from typing import NamedTuple

from adscope.core.labels import Match, Side
from adscope.core.matching import Broker

KINDS = {Side.EXCLUDE: "negatives", Side.INCLUDE: "keywords"}


class Format(StrEnum):
    EDITOR = "editor"
    GOOGLE = "google"
    MICROSOFT = "microsoft"
    LIST = "list"

    @property
    def broker(self) -> Broker:
        return Broker.MICROSOFT if self is Format.MICROSOFT else Broker.GOOGLE

    @property
    def caption(self) -> str:
        return {
            Format.EDITOR: "Google Ads Editor",
            Format.GOOGLE: "Google Ads bulk upload",
            Format.MICROSOFT: "Microsoft Advertising bulk file",
            Format.LIST: "List to paste",
        }[self]


class Line(NamedTuple):
    """One keyword or negative in one place. The list format has no places."""

    text: str
    match: Match
    campaign: str = ""
    ad_group: str = ""

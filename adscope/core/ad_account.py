"""A Google Ads account as it stands at one moment. Things are known by their resource names."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from adscope.core.errors import AdScopeError
from adscope.core.labels import Match
from adscope.core.reports import Keyword
from adscope.core.wording import counted


def customer_id(typed: str) -> str:
    """Ten digits, from the form that Google Ads shows or the one that its API takes."""
    if not re.fullmatch(r"[0-9]{3}-?[0-9]{3}-?[0-9]{4}", typed.strip()):
        raise AdScopeError(
            f"“{typed[:30]}” is not a customer id. Google Ads shows it beside the account's "
            "name, as ten digits such as 123-456-7890."
        )
    return typed.strip().replace("-", "")


def dashed(customer: str) -> str:
    return f"{customer[:3]}-{customer[3:6]}-{customer[6:]}"


class Customer(NamedTuple):
    name: str
    timezone: str
    currency: str
    is_manager: bool


class Campaign(NamedTuple):
    name: str
    # Search, Shopping or Performance Max.
    serves_searches: bool


class AdGroup(NamedTuple):
    name: str
    campaign: str
    # Shopping and dynamic search ad groups take none.
    takes_keywords: bool


class Criterion(NamedTuple):
    """A keyword or a negative. Its owner is an ad group, a campaign or a list."""

    resource: str
    owner: str
    text: str
    match: Match


class Attachment(NamedTuple):
    resource: str
    campaign: str
    shared_list: str


@dataclass(frozen=True)
class Account:
    read_at: dt.datetime
    campaigns: dict[str, Campaign]
    ad_groups: dict[str, AdGroup]
    # The names of the negative keyword lists.
    lists: dict[str, str]
    # Those of the lists that apply to every campaign without being attached.
    account_wide: set[str]
    attachments: list[Attachment]
    keywords: list[Criterion]
    negatives: list[Criterion]

    @cached_property
    def resources(self) -> set[str]:
        criteria = (each.resource for each in self.keywords + self.negatives)
        return {*criteria, *self.lists, *(each.resource for each in self.attachments)}

    def members(self, shared_list: str | None) -> list[Criterion]:
        return [each for each in self.negatives if each.owner == shared_list]

    def attached_to(self, shared_list: str | None) -> list[str]:
        """The campaigns where a list applies."""
        if shared_list in self.account_wide:
            return list(self.campaigns)
        return [each.campaign for each in self.attachments if each.shared_list == shared_list]

    def named_keywords(self, wanted: Callable[[str], bool] = bool) -> list[Keyword]:
        """As a report would list them, for the campaigns whose names are wanted."""
        return list(self._named(self.keywords, wanted))

    def named_negatives(self, wanted: Callable[[str], bool] = bool) -> list[Keyword]:
        """A list's members come once for each campaign where it applies."""
        return list(self._named(self.negatives, wanted))

    @property
    def blind_spot(self) -> str | None:
        if unread := {each.shared_list for each in self.attachments} - set(self.lists):
            return (
                f"AdScope cannot read {counted(len(unread), 'attached negative keyword list')}, "
                "probably a manager account's. Its checks leave those negatives out."
            )
        return None

    def _named(self, criteria: list[Criterion], wanted: Callable[[str], bool]) -> Iterator[Keyword]:
        places: dict[str, list[tuple[str, str | None, str | None]]] = defaultdict(list)
        for resource, campaign in self.campaigns.items():
            places[resource].append((campaign.name, None, None))
        for resource, group in self.ad_groups.items():
            places[resource].append((self.campaigns[group.campaign].name, group.name, None))
        for resource, name in self.lists.items():
            for attached in self.attached_to(resource):
                places[resource].append((self.campaigns[attached].name, None, name))
        for each in criteria:
            for place in places[each.owner]:
                if wanted(place[0]):
                    yield Keyword(each.text, each.match, *place)

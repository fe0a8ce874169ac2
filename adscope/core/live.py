"""Where the negatives that are live in the ad account apply."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from adscope.core.labels import Match
from adscope.core.matching import Blocklist, Negative
from adscope.core.reports import Keyword
from adscope.core.text import normalise


class LiveNegatives:
    """A campaign or ad group of None is one that the report does not name."""

    def __init__(self, negatives: Collection[Keyword], campaigns: Iterable[str]) -> None:
        self._by_negative: dict[Negative, list[Keyword]] = defaultdict(list)
        for each in negatives:
            self._by_negative[Negative(each.text, each.match)].append(each)
        self._blocklist = Blocklist(self._by_negative)
        self._campaigns = set(campaigns) or {each.campaign for each in negatives if each.campaign}

    def __bool__(self) -> bool:
        return bool(self._by_negative)

    def matching(self, query: str) -> list[Keyword]:
        """The negatives whose words block a query, wherever they are."""
        found = self._blocklist.blocking(query)
        return [each for negative in found for each in self._by_negative[negative]]

    def covering(self, other: Negative) -> list[Keyword]:
        """The negatives that block all that another would, wherever they are."""
        reach = [Match.EXACT, Match.PHRASE, Match.BROAD].index
        return [
            each
            for each in self.matching(other.text)
            if reach(each.match) >= reach(other.match)
            or (each.match is Match.PHRASE and " " not in each.text)
        ]

    def close(
        self, negatives: Collection[Keyword], campaign: str | None, ad_group: str | None = None
    ) -> bool:
        """Whether one of the negatives is sure to apply there. With no campaign: in them all."""
        if campaign is None and self._campaigns:
            return all(self.close(negatives, each, ad_group) for each in self._campaigns)
        return any(
            may_apply(each, campaign, ad_group)
            and (ad_group or not each.ad_group)
            # A list that no report shows attached to a campaign may be attached to none.
            and (each.campaign or not each.shared_list)
            for each in negatives
        )


def may_apply(negative: Keyword, campaign: str | None, ad_group: str | None) -> bool:
    return _may_be(negative.campaign, campaign) and _may_be(negative.ad_group, ad_group)


def whereabouts(negative: Keyword) -> str:
    places = (
        ("list", negative.shared_list),
        ("campaign", negative.campaign),
        ("ad group", negative.ad_group),
    )
    return ", ".join(f"{kind} “{name}”" for kind, name in places if name) or "the account"


def _may_be(one: str | None, other: str | None) -> bool:
    return not one or not other or one == other or normalise(one) == normalise(other)

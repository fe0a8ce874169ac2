"""What an apply would add: the export plan, checked against the live account and placed in it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from adscope.core.ad_account import Account
from adscope.core.changes import State, Step, Thing
from adscope.core.labels import Match, Side
from adscope.core.matching import Negative
from adscope.core.safety import describe
from adscope.core.text import normalise
from adscope.core.wording import counted
from adscope.db.engine import Database
from adscope.services import plan, provenance, stakes, stored_reports
from adscope.services.google_ads import ledger
from adscope.services.google_ads.links import Link
from adscope.services.phrase_log import Term
from adscope.services.stakes import Stakes

LIST_CAPACITY = 5000
LISTS_PER_ACCOUNT = 20
_OVER_QUOTA = "It does not fit in today's Google Ads API quota. Apply again tomorrow."
_NO_CAMPAIGN = (
    "No Search, Shopping or Performance Max campaign of this scope can take the list. "
    "Check the campaigns setting, and that the account has been pulled."
)


@dataclass(frozen=True)
class Additions:
    """Each step is PLANNED or LEFT_OUT. What is live already has none."""

    steps: list[Step]
    notes: list[str]


def draft(
    db: Database,
    link: Link,
    live: Account,
    sides: Collection[Side],
    *,
    room: int | None = None,
    only: Collection[tuple[object, ...]] | None = None,
) -> Additions:
    """`room` is the most steps that may be planned; `only` has the keys of those that may."""
    known = stakes.load(db, link.scope_id)
    scope = known.scope
    named = {normalise(name) for name in known.campaigns}
    mine = {key: each for key, each in live.campaigns.items() if normalise(each.name) in named}
    wanted = stored_reports.campaign_filter(scope.settings.campaigns)
    known = replace(
        known,
        campaigns=[campaign.name for campaign in mine.values() if campaign.serves_searches],
        live_keywords=live.named_keywords(wanted),
        live_negatives=live.named_negatives(wanted),
    )
    notes = [note for note in [live.blind_spot] if note]
    existing = {normalise(campaign.name) for campaign in mine.values()}
    if missing := [name for name in scope.settings.campaigns if normalise(name) not in existing]:
        notes.append(f"The campaigns setting names {_quoted(missing)}, which the account lacks.")

    def allowed(steps: list[Step]) -> list[Step]:
        return [s for s in steps if only is None or s.key in only or s.state is State.LEFT_OUT]

    steps: list[Step] = []
    if Side.EXCLUDE in sides:
        shared = _List(known, live, _our_list(db, link, live, f"AdScope: {scope.name}"), mine)
        notes += shared.warnings + _reversed(db, link, known, shared)
        steps += shared.filled(allowed(_negatives(db, known)), allowed(shared.scaffolding()), room)
    if Side.INCLUDE in sides:
        left = None if room is None else room - len(_planned(steps))
        steps += _at_most(left, allowed(_keywords(db, known, live)), _OVER_QUOTA)
    return Additions(steps, notes)


def _our_list(db: Database, link: Link, live: Account, name: str) -> tuple[str, str]:
    """Its resource name, empty if it is yet to be made, and its name, which people may change."""
    steps = [step for steps in ledger.standing(db, link).values() for step in steps]
    used = [step.resource if step.thing is Thing.LIST else step.shared_list for step in steps]
    named = [resource for resource, title in live.lists.items() if title == name]
    resource = next((each for each in used + named if each in live.lists), "")
    return resource, live.lists.get(resource, name)


class _List:
    """The scope's one negative keyword list, and where it applies."""

    def __init__(
        self, known: Stakes, live: Account, identity: tuple[str, str], mine: Collection[str]
    ) -> None:
        self.live = live
        self.resource, self.name = identity
        self.members = live.members(self.resource)
        self.attached = live.attached_to(self.resource)
        self.outside = [live.campaigns[each].name for each in self.attached if each not in mine]
        searching = [each for each in mine if live.campaigns[each].serves_searches]
        self.lacking = [each for each in searching if each not in self.attached]
        patterns = (Negative(member.text, member.match) for member in self.members)
        self.harms = [
            (each, found) for each in patterns if (found := known.guard().conflicts(each))
        ]

    @property
    def warnings(self) -> list[str]:
        return [
            f"Remove {negative} from the list “{self.name}” in Google Ads. {describe(conflicts)}"
            for negative, conflicts in self.harms
        ]

    def scaffolding(self) -> list[Step]:
        steps = [] if self.resource else [Step(Thing.LIST, self.name)]
        for campaign in self.lacking:
            step = Step(Thing.ATTACHMENT, self.name, None, campaign, self.resource)
            step = replace(step, place=self.live.campaigns[campaign].name)
            if self.harms:
                step = step.to(State.LEFT_OUT, "The list holds a negative that is no longer safe.")
            elif self.members:
                brings = f"It brings the {counted(len(self.members), 'negative')} already in it."
                step = replace(step, note=brings)
            steps.append(step)
        return steps

    def filled(
        self, negatives: list[Step], scaffolding: list[Step], room: int | None
    ) -> list[Step]:
        """The negatives that it can take, with what must be made for them to apply."""
        held = {(member.text, member.match) for member in self.members}
        negatives = [
            replace(step, shared_list=self.resource, place=self.name)
            for step in negatives
            if (step.text, step.match) not in held
        ]
        if obstacle := next(self._obstacles(_planned(scaffolding)), None):
            return _at_most(0, negatives, obstacle) + _at_most(0, scaffolding, obstacle)
        full = (
            f"The list is full: Google allows {LIST_CAPACITY:,} negatives in one. Replace exact "
            "negatives with phrases, or export the rest as campaign negatives."
        )
        negatives = _at_most(LIST_CAPACITY - len(self.members), negatives, full)
        if room is not None:
            negatives = _at_most(room - len(_planned(scaffolding)), negatives, _OVER_QUOTA)
        if not self.members and not _planned(negatives):
            return negatives
        return _at_most(room, scaffolding, _OVER_QUOTA) + negatives

    def _obstacles(self, scaffolding: list[Step]) -> Iterator[str]:
        things = {step.thing for step in scaffolding}
        if self.outside:
            yield (
                f"The list is also attached to {_quoted(self.outside)}, outside this scope. "
                "Detach it there in Google Ads."
            )
        if not self.attached and Thing.ATTACHMENT not in things:
            yield "Remove the unsafe negatives from the list first." if self.harms else _NO_CAMPAIGN
        if not self.resource and Thing.LIST not in things:
            yield "The list has been removed since the preview."
        if not self.resource and len(self.live.lists.keys() - self.live.account_wide) >= (
            LISTS_PER_ACCOUNT
        ):
            yield (
                f"The account has the {LISTS_PER_ACCOUNT} negative keyword lists that Google "
                "allows. Remove one, to make room for AdScope's."
            )


def _reversed(db: Database, link: Link, known: Stakes, shared: _List) -> list[str]:
    """An apply only adds, so it says which of its earlier negatives nobody stands by any more."""
    accounted_for = {term.pattern for term in plan.decided_negatives(known)}
    accounted_for.update(negative for negative, _ in shared.harms)
    ours = {step.resource for steps in ledger.standing(db, link).values() for step in steps}
    return [
        f"Remove {negative} from the list “{shared.name}” in Google Ads. The decision was reversed."
        for each in shared.members
        if each.resource in ours
        and (negative := Negative(each.text, each.match)) not in accounted_for
    ]


def _negatives(db: Database, known: Stakes) -> list[Step]:
    entries, left_out = plan.checked(db, known, Side.EXCLUDE, plan.Target(placed=False))
    steps = {term: Step(Thing.NEGATIVE, term.text, term.match) for term, _ in entries}
    return _by_spend(db, known, steps) + _left_out(Thing.NEGATIVE, left_out)


def _keywords(db: Database, known: Stakes, live: Account) -> list[Step]:
    entries, left_out = plan.checked(db, known, Side.INCLUDE, plan.Target())
    groups = {
        (live.campaigns[group.campaign].name, group.name): resource
        for resource, group in live.ad_groups.items()
    }
    steps = {}
    for term, (line,) in entries:
        place = f"{line.campaign} > {line.ad_group}"
        parent = groups.get((line.campaign, line.ad_group))
        if parent and live.ad_groups[parent].takes_keywords:
            steps[term] = Step(Thing.KEYWORD, term.text, term.match, parent, place=place)
        else:
            fault = "takes no keywords" if parent else "is not in the account"
            left_out.append(plan.LeftOut(term, f"It did best in “{place}”, which {fault}."))
    return _by_spend(db, known, steps) + _left_out(Thing.KEYWORD, left_out)


def _by_spend(db: Database, known: Stakes, steps: dict[Term, Step]) -> list[Step]:
    """Phrases, then the costliest: a manager sees those first, and a limit cuts off the rest."""
    reach = provenance.reach(db, known, list(steps))
    weighed = [replace(s, queries=reach[t].queries, cost=reach[t].cost) for t, s in steps.items()]
    return sorted(weighed, key=lambda step: (step.match is Match.EXACT, -(step.cost or 0)))


def _left_out(thing: Thing, left_out: list[plan.LeftOut]) -> list[Step]:
    return [Step(thing, term.text, term.match).to(State.LEFT_OUT, why) for term, why in left_out]


def _planned(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.state is State.PLANNED]


def _at_most(limit: int | None, steps: list[Step], reason: str) -> list[Step]:
    cut = set() if limit is None else set(_planned(steps)[max(limit, 0) :])
    return [step.to(State.LEFT_OUT, reason) if step in cut else step for step in steps]


def _quoted(names: Collection[str]) -> str:
    return ", ".join(f"“{name}”" for name in sorted(names)[:5]) + ", …" * (len(names) > 5)

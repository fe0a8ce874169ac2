"""Files for the broker: prepare one, deliver it, and only then record it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from adscope.core.errors import AdScopeError
from adscope.core.exports import KINDS, Format, Line
from adscope.core.labels import Label, Side
from adscope.core.matching import Broker
from adscope.db.engine import Database
from adscope.render.exports import broker_file
from adscope.render.table import looks_like_formula
from adscope.services import export_log, memory, plan, stakes
from adscope.services.export_log import Delivered
from adscope.services.phrase_log import Term
from adscope.services.plan import Entry, LeftOut, Plan, Target
from adscope.services.scopes import Scope
from adscope.services.stakes import Stakes


class Removal(NamedTuple):
    """Something that was exported and should now be taken out of the account."""

    term: Term
    lines: tuple[Line, ...]
    reason: str


@dataclass(frozen=True)
class Export:
    scope: Scope
    side: Side
    format: Format
    plan: Plan
    removals: tuple[Removal, ...] = ()
    # The earlier export that this repeats.
    repeat_of: int | None = None

    @property
    def lines(self) -> list[Line]:
        return [line for entry in self.plan.entries for line in entry.lines]

    @property
    def content(self) -> bytes:
        return broker_file(self.format, self.side, self.lines)

    @property
    def homeless(self) -> int:
        """How many were left out only because nobody has named their destination."""
        unknown = (plan.NO_CAMPAIGN, plan.NO_AD_GROUP)
        return sum(each.reason in unknown for each in self.plan.left_out)


class Awaiting(NamedTuple):
    negatives: int
    keywords: int
    removals: int


@memory.turn()
def prepare(
    db: Database,
    scope_id: int,
    side: Side,
    format: Format,
    target: Target | None = None,
    *,
    everything: bool = False,
) -> Export:
    """What is new since the last export of this kind and format. Nothing is stored."""
    target = replace(target or Target(), broker=format.broker, placed=format is not Format.LIST)
    known = stakes.load(db, scope_id)
    sent = export_log.outstanding(export_log.history(db, scope_id), side)
    entries, left_out = plan.checked(db, known, side, target)
    if not everything:
        entries, left_out = _unsent(entries, left_out, sent[format])
    entries, formulas = _without_formulas(entries)
    removals = _removals(known, side, format.broker, _sent_to(format.broker, sent))
    removing = {each.term for each in removals}
    left_out = [each for each in left_out + formulas if each.term not in removing]
    return Export(known.scope, side, format, plan.explained(db, known, entries, left_out), removals)


@memory.turn()
def again(db: Database, scope_id: int, export_id: int) -> Export:
    """An earlier file, less whatever has since been reversed or become unsafe."""
    earlier = next((each for each in files(db, scope_id) if each.id == export_id), None)
    if earlier is None:
        raise AdScopeError(f"This scope has no export {export_id}. Look it up in the history.")
    known, side, format = stakes.load(db, scope_id), earlier.side, earlier.format
    removals = _removals(known, side, format.broker, earlier.added)
    gone = {each.term for each in removals}
    entries = [each for each in _entries(side, earlier.added) if each.term not in gone]
    explained = plan.explained(db, known, entries, [])
    return Export(known.scope, side, format, explained, removals, repeat_of=export_id)


def record(db: Database, export: Export, by: str | None) -> int | None:
    """Call it once the file has reached its reader. Returns its number, if it gets one."""
    if export.repeat_of or not (export.lines or export.removals):
        return None
    removed = (line for removal in export.removals for line in removal.lines)
    return export_log.add(
        db, export.scope.id, export.side, export.format, export.lines, removed, by
    )


def files(db: Database, scope_id: int) -> list[Delivered]:
    """The files that can be had again, the latest first."""
    return [each for each in reversed(export_log.history(db, scope_id)) if each.added]


def awaiting(db: Database, scope_id: int) -> Awaiting:
    """What could be exported and has not been, in any format."""
    known, history = stakes.load(db, scope_id), export_log.history(db, scope_id)
    counts, removals = {}, set[Term]()
    for side in Side:
        sent = export_log.outstanding(history, side)
        entries, _ = plan.checked(db, known, side, Target(placed=False))
        gone_out = {_identity(side, line) for lines in sent.values() for line in lines}
        counts[KINDS[side]] = sum(_identity(side, e.lines[0]) not in gone_out for e in entries)
        for broker in Broker:
            removals.update(r.term for r in _removals(known, side, broker, _sent_to(broker, sent)))
    return Awaiting(**counts, removals=len(removals))


def _identity(side: Side, line: Line) -> tuple[str, ...]:
    return line[:2] if side is Side.EXCLUDE else line[:1]


def _sent_to(broker: Broker, sent: dict[Format, set[Line]]) -> list[Line]:
    return sorted({line for format in sent if format.broker is broker for line in sent[format]})


def _unsent(
    entries: list[Entry], left_out: list[LeftOut], sent: set[Line]
) -> tuple[list[Entry], list[LeftOut]]:
    """A negative is new to each campaign. A keyword is not new for doing best elsewhere now."""
    patterns = {line[:2] for line in sent}
    fresh = []
    for term, lines in entries:
        if term.side is Side.EXCLUDE or term.pattern not in patterns:
            fresh.append(Entry(term, tuple(line for line in lines if line not in sent)))
    return (
        [entry for entry in fresh if entry.lines],
        [each for each in left_out if each.term.pattern not in patterns],
    )


def _without_formulas(entries: list[Entry]) -> tuple[list[Entry], list[LeftOut]]:
    """An apostrophe in front would make a cell safe, and also a different name to the broker."""
    kept, left_out = [], []
    for term, lines in entries:
        risky = {cell for line in lines for cell in line if looks_like_formula(cell.lstrip())}
        left_out += [
            LeftOut(term, f"A spreadsheet would run “{cell}” as a formula. Add this one by hand.")
            for cell in sorted(risky)
        ]
        if safe := tuple(line for line in lines if risky.isdisjoint(line)):
            kept.append(Entry(term, safe))
    return kept, left_out


def _entries(side: Side, lines: Iterable[Line]) -> list[Entry]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[Term(line.text, line.match, side)].append(line)
    return [Entry(term, tuple(own)) for term, own in grouped.items()]


def _removals(
    known: Stakes, side: Side, broker: Broker, sent: Iterable[Line]
) -> tuple[Removal, ...]:
    decided = set(plan.decided_negatives(known))
    once_accepted = {term.text for term in known.phrases if term.side is Side.INCLUDE}
    taken_back = once_accepted - {each.term.text for each in known.accepted(Side.INCLUDE)}

    def reason(term: Term) -> str | None:
        if harm := known.harm(term, broker):
            return harm
        if side is Side.EXCLUDE:
            stands = term in decided
        else:
            # A keyword whose query has merely aged out of the reports is no reversal.
            query = known.judged.get(term.text)
            stands = term.text not in taken_back or bool(query and query.label is Label.RELEVANT)
        return None if stands else "The decision was reversed."

    entries = _entries(side, sent)
    return tuple(Removal(*entry, why) for entry in entries if (why := reason(entry.term)))

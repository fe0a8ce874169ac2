"""Where a scope stands, and its schedule in words."""

from adscope.core import wording
from adscope.core.labels import Label
from adscope.core.settings import DAYS, Settings
from adscope.services.scopes import Scope
from adscope.services.status import Status
from handlers.blocks import kit
from handlers.blocks.panes import show_ballot_button


def status(scope: Scope, found: Status) -> kit.Message:
    blocks = [kit.header(f"Status of {scope.name}"), kit.section(_progress(scope, found))]
    if found.open_batch_ids:
        voting = (
            f"*Open for voting:* {wording.queries(found.open_queries)}. You have voted on "
            f"{found.own_votes}; {wording.counted(found.raters, 'person has', 'people have')} "
            "taken part."
        )
        blocks.append(kit.section(voting, show_ballot_button(scope.id, found.open_batch_ids[-1])))
    elif found.queries:
        blocks.append(kit.section("No batch is open. `/adscope next` posts one."))
    if found.disputes:
        waiting = wording.counted(found.disputes, "dispute waits", "disputes wait")
        blocks.append(kit.section(f"{waiting} for a manager: `/adscope disputes`."))
    managers = ", ".join([*(f"<@{user}>" for user in scope.settings.managers), "workspace admins"])
    when = "Daily batches are paused." if scope.paused else schedule(scope.settings)
    blocks.append(kit.context(f"{when} Managers: {managers}."))
    return kit.Message("AdScope's status", blocks)


def schedule(settings: Settings) -> str:
    days = {DAYS: "every day", DAYS[:5]: "Monday to Friday"}.get(settings.days)
    days = days or "on " + ", ".join(day.title() for day in settings.days)
    return f"A batch comes {days} at {settings.time:%H:%M} ({settings.timezone})."


def _progress(scope: Scope, found: Status) -> str:
    if not found.queries:
        return "There are no queries yet. A manager adds them with `/adscope import`."
    labels = found.labels
    text = (
        f"*{labels.total():,} of {wording.queries(found.queries)} labeled:* "
        f"{labels[Label.RELEVANT]:,} relevant, {labels[Label.NON_RELEVANT]:,} non-relevant, "
        f"{labels[Label.WATCH]:,} on watch."
    )
    if found.cost:
        spend = kit.escape(wording.money(found.cost, scope.currency))
        text += f"\nThey hold {found.labeled_cost / found.cost:.0%} of the {spend} in your reports."
    return text

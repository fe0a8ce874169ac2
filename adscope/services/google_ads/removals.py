"""What an undo would remove: what one apply created, and nothing that anyone else has made."""

from adscope.core.ad_account import Account
from adscope.core.changes import State, Step, Thing
from adscope.services.google_ads import ledger
from adscope.services.google_ads.turns import Turn
from adscope.sources.google_ads import account
from adscope.sources.google_ads.client import Client


def draft(turn: Turn, client: Client, live: Account, number: int) -> list[Step]:
    """Each step is PLANNED or LEFT_OUT."""
    applies = ledger.standing(turn.db, turn.link)
    created = applies.get(number, [])
    ours = {step.resource for step in created}
    later = [step for other, steps in applies.items() if other > number for step in steps]
    by_hand = _made_by_hand(client, created)
    # For good, because Google's history of it will lapse.
    ledger.record(turn, [step.to(State.GONE) for step in by_hand])

    def holds_others(shared_list: str) -> bool:
        return any(member.resource not in ours for member in live.members(shared_list))

    def reason_to_keep(step: Step) -> str | None:
        if step in by_hand:
            return "Google's change history shows that someone added it by hand."
        if step.thing is Thing.ATTACHMENT:
            if any(s.thing is Thing.NEGATIVE and s.shared_list == step.shared_list for s in later):
                return "A later apply's negatives need it."
            if step.shared_list in ours and holds_others(step.shared_list):
                return "The list holds negatives that someone else added."
        if step.thing is Thing.LIST:
            if holds_others(step.resource):
                return "It holds negatives that this apply did not add."
            attachments = (each for each in live.attachments if each.shared_list == step.resource)
            if any(each.resource not in ours for each in attachments):
                return "It is attached to a campaign that this apply did not attach it to."
        return None

    return [
        step.to(State.LEFT_OUT, why) if (why := reason_to_keep(step)) else step.to(State.PLANNED)
        for step in created
    ]


def _made_by_hand(client: Client, created: list[Step]) -> set[Step]:
    """A keyword that is removed and added again has the same resource name as before."""
    since = {s: s.absent_at for s in created if s.thing is Thing.KEYWORD and s.absent_at}
    made = account.keywords_made_by_people(client, min(since.values())) if since else {}
    return {s for s, absent in since.items() if s.resource in made and made[s.resource] >= absent}

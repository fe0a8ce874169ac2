"""What an undo would remove: what one apply created, and nothing that anyone else has made."""

from dataclasses import replace

from adscope.core.ad_account import Account
from adscope.core.changes import State, Step, Thing
from adscope.sources.google_ads import account
from adscope.sources.google_ads.client import Client

_BY_HAND = "Google's change history shows that someone added it by hand."


def draft(client: Client, live: Account, applies: dict[int, list[Step]], number: int) -> list[Step]:
    """`applies` has what stands of each apply. Each step is PLANNED or LEFT_OUT."""
    created = applies.get(number, [])
    ours = {step.resource for step in created}
    later = [step for other, steps in applies.items() if other > number for step in steps]
    # A keyword that is removed and added again has the same resource name as before.
    sent = [step.absent_at for step in created if step.thing is Thing.KEYWORD and step.absent_at]
    by_hand = account.keywords_made_by_people(client, min(sent)) if sent else {}

    def holds_others(shared_list: str) -> bool:
        return any(member.resource not in ours for member in live.members(shared_list))

    def reason_to_keep(step: Step) -> str | None:
        if step.thing is Thing.KEYWORD:
            made = by_hand.get(step.resource)
            return _BY_HAND if made and step.absent_at and made >= step.absent_at else None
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

    steps = []
    for step in created:
        reason = reason_to_keep(step)
        state = State.LEFT_OUT if reason else State.PLANNED
        steps.append(replace(step, state=state, note=reason or "", id=0))
    return steps

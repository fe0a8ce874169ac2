"""The one gate between a call from Slack and a scope."""

from dataclasses import replace

from adscope.core.errors import AdScopeError
from adscope.services import scopes
from handlers.request import Call, Request
from handlers.roster import Role

NOT_YOURS = (
    "This is for full members of the channel. Guests and people from other organisations "
    "can vote once a manager allows it in `/adscope setup`."
)
IN_A_DM = "Type this in the channel where your team uses AdScope, not in a direct message."
_NO_SCOPE = "AdScope is not set up in this channel. Type `/adscope setup` to begin."
_VOTE_ONLY = "This is for full members of the channel. You can vote on its batches."
_MANAGERS_ONLY = "Only a manager can do this. `/adscope status` names the managers."
_REFUSALS = {Role.NONE: NOT_YOURS, Role.RATER: _VOTE_ONLY, Role.MEMBER: _MANAGERS_ONLY}


def admit(call: Call, needs: Role) -> Request:
    if call.scope_id is not None:
        scope = scopes.get(call.db, call.scope_id)
    elif found := scopes.in_channel(call.db, call.channel):
        scope = found
    else:
        raise AdScopeError(IN_A_DM if call.channel.startswith("D") else _NO_SCOPE)
    role = call.bot.roster.role(scope.settings, call.user)
    if role < needs:
        raise AdScopeError(_REFUSALS[role])
    return Request(**vars(replace(call, scope_id=scope.id)), scope=scope, role=role)

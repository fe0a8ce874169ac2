"""The people in the tests' workspace, and a small model-written account for them to label."""

from adscope.core.labels import Status
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.scopes import ScopeRow
from bot.demo.teammates import queries_in as queries_in

CHANNEL = "CADS"
MIA = "UMIA"  # the scope's manager
RAJ, ZOE = "URAJ", "UZOE"
ADMIN, GUEST, OUTSIDER = "UADMIN", "UGUEST", "UOUTSIDER"
STRANGER = "USTRANGER"  # a colleague who is not in the channel

_THINGS = ("desk", "chair", "table", "shelf", "bench", "stool", "cabinet", "wardrobe")
_WANTS = ("buy oak {}", "oak {} delivery", "{} sale", "{} jobs", "free {} plans", "{} repair diy")
ACCOUNT = tuple(want.format(thing) for thing in _THINGS for want in _WANTS)


def add_account(db, scope, texts=None):
    """Two labeled queries, and 48 unlabeled ones unless `texts` names others."""
    texts = texts or ACCOUNT
    with db.write() as session:
        rows = [{"text": "buy oak bed", "status": Status.ADDED}]
        rows += [{"text": "free bed plans", "status": Status.EXCLUDED}]
        rows += [{"text": text, "clicks": 2, "cost": 3.0} for text in texts]
        session.add_all(QueryRow(scope_id=scope.id, **row) for row in rows)
        session.get(ScopeRow, scope.id).edition += 1


def ask(slack, user, text, channel=CHANNEL, expect=""):
    """Type a command and return the answer."""
    return slack.reply_to(slack.command(user, channel, text), expect)


def next_batch(slack, user=RAJ):
    """Ask for a batch and return its two posts."""
    before = len(slack.posts(CHANNEL))
    slack.command(user, CHANNEL, "next")
    slack.wait_for(lambda: len(slack.posts(CHANNEL)) >= before + 2)
    return slack.posts(CHANNEL)[before:]

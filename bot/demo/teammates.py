"""Two simulated raters. They read the channel and click its buttons, as people do."""

import random
import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from adscope.core.labels import Label, Side, Vote
from bot.standin import Message, StandIn

# Words that mark a searcher who is not buying, in most businesses.
_NOT_BUYING = {
    *("career", "careers", "hiring", "job", "jobs", "resume", "salary", "training"),
    *("craigslist", "diy", "download", "free", "used", "youtube"),
    *("definition", "login", "meaning", "pdf", "reddit", "wiki"),
}


@dataclass(frozen=True)
class Teammate:
    id: str
    name: str
    # The chance of settling a borderline query instead of watching it.
    boldness: float
    # The chance of only watching a query that is clear to everyone else.
    caution: float


TEAMMATES = (
    Teammate("UPRIYA", "Priya (simulated)", boldness=0.45, caution=0.03),
    Teammate("USAM", "Sam (simulated)", boldness=0.1, caution=0.1),
)


class Judgement:
    """What the team makes of a query: its written opinion, or else a guess from the words."""

    def __init__(self, opinions: Mapping[str, Label], relevant: Collection[str]) -> None:
        self._opinions = opinions
        self._good_words = {word for query in relevant for word in query.split()}

    def vote(self, who: Teammate, query: str, suggested: Side) -> Vote:
        """The same every time, so that the demo plays out alike on each run."""
        luck = random.Random(f"{who.id} {query}").random()
        label = self._opinions.get(query) or self._guess(query.split(), suggested)
        if label is Label.WATCH and luck < who.boldness:
            label = suggested.label
        elif luck < who.caution:
            label = Label.WATCH
        return next(vote for vote in Vote if vote.label(suggested) is label)

    def _guess(self, words: list[str], suggested: Side) -> Label:
        if _NOT_BUYING.intersection(words) - self._good_words:
            return Label.NON_RELEVANT
        if not self._good_words:
            return suggested.label
        familiar = sum(word in self._good_words for word in words) / len(words)
        # People lean towards what is suggested.
        lean = 0.15 if suggested is Side.INCLUDE else -0.15
        if familiar + lean > 0.6:
            return Label.RELEVANT
        return Label.WATCH if familiar + lean > 0.4 else Label.NON_RELEVANT


class Team:
    def __init__(self, slack: StandIn, channel: str, judgement: Judgement) -> None:
        self._slack = slack
        self._channel = channel
        self._judgement = judgement
        self._done: set[Message] = set()
        self._voting = threading.Lock()

    def waiting(self) -> list[Message]:
        """The open panes that they have not voted on."""
        posts = self._slack.posts(self._channel)
        return [post for post in posts if post not in self._done and post.buttons("Approve")]

    def vote(self) -> None:
        with self._voting:
            for pane in self.waiting():
                self._done.add(pane)
                side = Side.INCLUDE if "inclusion" in pane.text else Side.EXCLUDE
                # A copy keeps its buttons if the visitor closes the batch meanwhile.
                seen = replace(pane)
                for row, query in enumerate(queries_in(seen)):
                    for who in TEAMMATES:
                        vote = self._judgement.vote(who, query, side)
                        self._slack.click(who.id, seen, vote.title(), row)


def queries_in(pane: Message) -> list[str]:
    """Each row starts with its query."""
    rows = (block for block in pane.blocks if block["type"] == "rich_text")
    return [row["elements"][0]["elements"][0]["text"] for row in rows]

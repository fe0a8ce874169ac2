"""Agreement in plain words, the same in Slack and on the command line."""

from collections.abc import Mapping

from adscope.core import wording
from adscope.core.agreement import Team, band
from adscope.core.labels import Label

GLOSS = "Kappa is 1 when people always agree, and 0 when they agree only as often as chance would."
METHOD = (
    "Only queries with two or more votes count. When people skip some, each query still weighs "
    "the same (Gwet's generalisation of Fleiss' kappa). Intervals are 95% bootstrap intervals."
)
# Each of `Team`'s figures: its name, and what sets it apart.
FIGURES = {
    "observed": ("Observed agreement", "how often two people chose alike"),
    "fleiss": ("Fleiss' kappa", "the same, beyond what the team's habits give by chance"),
    "alpha": ("Krippendorff's alpha", "like kappa, but busier queries weigh more"),
    "randolph": ("Randolph's kappa", "takes chance to be blind guessing"),
    "ac1": ("Gwet's AC1", "stays steady when one answer dominates"),
}
_FEW_QUERIES = 30
_FEW_VOTES = 5


def figure(value: float | None) -> str:
    return "not yet" if value is None else f"{value:z.2f}"


def team_figure(team: Team, intervals: Mapping[str, tuple[float, float]], name: str) -> str:
    """One of FIGURES, with its interval."""
    value = getattr(team, name)
    if value is None:
        return "not yet"
    form = ".0%" if name == "observed" else "z.2f"
    ends = " to ".join(f"{end:{form}}" for end in intervals.get(name, ()))
    return f"{value:{form}} ({ends})" if ends else f"{value:{form}}"


def headline(team: Team, interval: tuple[float, float] | None) -> str:
    if team.fleiss is None:
        return f"The team's Fleiss' kappa is not yet known: {why_not_yet(team)}."
    spread = "too few queries for an interval"
    if interval:
        spread = f"95% interval {figure(interval[0])} to {figure(interval[1])}"
    return (
        f"The team's agreement is {band(team.fleiss)}: Fleiss' kappa on labels is "
        f"{figure(team.fleiss)} ({spread}), from {wording.queries(team.items)}."
    )


def why_not_yet(team: Team) -> str:
    if not team.items:
        return "no query has votes from two people"
    return (
        f"every vote on the {wording.queries(team.items)} with two or more gave the same answer, "
        "so agreement cannot be told from chance"
    )


def caution(labels: Team) -> str:
    """What would mislead a reader who took the kappa on labels at face value, if anything."""
    if labels.fleiss is None or labels.observed is None:
        return ""
    share, label = max(zip(labels.shares, Label, strict=True))
    if share >= 0.75 and labels.observed >= 0.7 and labels.observed - labels.fleiss >= 0.2:
        return (
            f"Kappa is well below that agreement because {share:.0%} of votes say {label}: people "
            "would often match by chance alone. Gwet's AC1, which allows for this, is "
            f"{figure(labels.ac1)}."
        )
    return "With so few queries, expect kappa to move." if labels.items < _FEW_QUERIES else ""


def habits(votes: int, approval: float, agreement: float | None, strictness: float | None) -> str:
    """One rater's figures."""
    text = f"{wording.counted(votes, 'vote')}, {approval:.0%} approved"
    if agreement is None or strictness is None:
        return f"{text}; not yet compared, as nobody else voted on the same queries"
    if votes < _FEW_VOTES:
        return f"{text}; too few yet to compare with the rest"
    gap = round(100 * strictness)
    leaning = "as strict as they are"
    if gap:
        word, way = ("stricter", "fewer") if gap > 0 else ("more lenient", "more")
        leaning = f"{word} ({wording.counted(abs(gap), f'{way} inclusion')} per 100 queries)"
    return f"{text}; {agreement:.0%} agreement with the rest; {leaning}"

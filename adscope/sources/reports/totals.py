"""A search terms report's own totals rows."""

from collections.abc import Collection, Mapping
from math import isclose

from adscope.core.reports import FIGURES, Rows
from adscope.sources.reports.spellings import meaning, spellings

Figures = Mapping[str, float | None]
# Each totals row, by its folded name after `Total:`.
Stated = Mapping[str, Figures]


def without_totals(rows: Rows, likely: Collection[int]) -> tuple[Rows, dict[str, Figures]]:
    """Take out the totals rows that only their figures tell from queries.

    One that looks like a total is one unless another row is larger. The last row is also one if
    it sums the others, and is called `total` or is alone in naming no campaign.
    """
    last, campaigns = len(rows) - 1, rows.columns["campaign"]
    possible = campaigns[last] is None and (
        meaning(rows.columns["query"][last], "total") or campaigns.count(None) == 1 < last
    )
    suspects = {*likely, last} if possible else set(likely)
    if not suspects:
        return rows, {}
    others = _without(rows, suspects)

    def is_total(number: int) -> bool:
        compared = [
            (value, [each or 0 for each in others.columns[figure]])
            for figure in FIGURES
            if (value := rows.columns[figure][number]) is not None and any(others.columns[figure])
        ]
        return bool(compared) and all(
            value >= max(rest) if number in likely else isclose(value, sum(rest), rel_tol=1e-3)
            for value, rest in compared
        )

    if not (found := set(filter(is_total, suspects))):
        return rows, {}
    return _without(rows, found), {"": {name: rows.columns[name][max(found)] for name in FIGURES}}


def hidden_share(stated: Stated, rows: Rows) -> float | None:
    listed = _value(stated, "listed", "cost") or rows.total("cost") or 0
    hidden = _value(stated, "hidden", "cost")
    if hidden is None and (whole := _value(stated, "whole", "cost")) and whole >= listed:
        hidden = whole - listed
    return hidden / (listed + hidden) if hidden is not None and listed + hidden else None


def differences(stated: Stated, rows: Rows) -> list[str]:
    differing = []
    for figure in FIGURES:
        if (total := _value(stated, "listed", figure)) is None:
            continue
        found, places = rows.total(figure) or 0, 2 if figure in ("cost", "conversions") else 0
        # Each row is rounded to a cent, and the total only once.
        if abs(total - found) > (0.01 * len(rows) ** 0.5 if places else 0):
            differing.append(f"{figure} {found:,.{places}f} against {total:,.{places}f}")
    if not differing:
        return []
    return [
        f"The rows add up differently from the file's totals row: {'; '.join(differing)}. "
        "I used the rows."
    ]


def _value(stated: Stated, which: str, figure: str) -> float | None:
    # A bare `Total` sums the rows above it.
    labels = (*spellings(which), *([""] if which == "listed" else []))
    return next((stated[label].get(figure) for label in labels if label in stated), None)


def _without(rows: Rows, numbers: Collection[int]) -> Rows:
    columns = rows.columns.values()
    return Rows([[cell for n, cell in enumerate(each) if n not in numbers] for each in columns])

"""Figures in words, the same in Slack and on the command line."""


def counted(number: float, noun: str, plural: str | None = None) -> str:
    """`1 click`, `1,204 clicks`, `0.5 conversions`."""
    digits = f"{number:,.2f}".rstrip("0").rstrip(".")
    return f"{digits} {noun if digits == '1' else plural or noun + 's'}"


def queries(number: int) -> str:
    return counted(number, "query", "queries")


def money(amount: float, currency: str | None) -> str:
    return f"{amount:,.2f} {currency or ''}".rstrip()

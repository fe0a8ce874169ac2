"""Making a Report of a table of keywords or negative keywords."""

from adscope.core.labels import Match
from adscope.core.reports import Keyword, Report
from adscope.sources.reports.body import Body, name
from adscope.sources.reports.spellings import meaning

FIELDS = ("campaign", "ad_group", "match", "keyword_status", "entry", "shared_list", "negative")
_NOTATION = {"[]": Match.EXACT, '""': Match.PHRASE, "“”": Match.PHRASE}


def report(file_name: str, body: Body) -> Report:
    keywords, attached, skipped = [], [], body.skipped.copy()
    for text, campaign, ad_group, match, state, entry, shared_list, as_written in zip(
        body.texts, *(body.parsed(field, name) for field in FIELDS), strict=True
    ):
        if meaning(state or "", "removed"):
            skipped["removed from the account"] += 1
        elif meaning(entry or "", "list"):
            attached += [(campaign, as_written)] if campaign and as_written else []
        elif keyword := _keyword(text, match):
            keywords.append(Keyword(*keyword, campaign, ad_group, shared_list))
        else:
            skipped["with no keyword, or a match type that I do not know"] += 1
    return Report(
        file_name,
        body.header.kind,
        keywords=list(dict.fromkeys(keywords)),
        attached_lists=tuple(dict.fromkeys(attached)),
        skipped=dict(skipped),
        notes=body.header.notes,
    )


def _keyword(text: str, match_cell: str | None) -> tuple[str, Match] | None:
    """The bare text and its match type, from the column or else from [exact] and "phrase"."""
    match = _NOTATION.get(text[0] + text[-1])
    if match:
        text = text[1:-1].strip()
    stated = meaning(match_cell or "", *Match)
    if not text or (match_cell and not stated and not match):
        return None
    return text, Match(stated or match or Match.BROAD)

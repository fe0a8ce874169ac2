import csv
import re
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adscope.core.errors import AdScopeError
from adscope.core.exports import Format, Line
from adscope.core.labels import Label, Match, Side, Status
from adscope.core.matching import Negative
from adscope.core.reports import Kind
from adscope.services import audit, export_notes, exports, imports, plan, scopes
from adscope.services.phrase_log import PhraseState
from adscope.services.plan import Target
from tests.history import add_batch
from tests.matching import blocks
from tests.shop import decide, exclude, live, report, row, rule
from tests.team import MIA, RAJ

KEYWORDS = Side.INCLUDE


def prepare(db, scope, side=Side.EXCLUDE, format=Format.EDITOR, target=None, **options):
    return exports.prepare(db, scope.id, side, format, target, **options)


def send(db, scope, *choices, **options):
    made = prepare(db, scope, *choices, **options)
    exports.record(db, made, MIA)
    return made


def texts(made):
    return sorted({line.text for line in made.lines})


def left_out(made):
    return {term.text: reason for term, reason in made.plan.left_out}


@pytest.mark.parametrize(
    ("format", "negatives", "keywords"),
    [
        (
            Format.EDITOR,
            "Campaign,Ad Group,Keyword,Criterion Type|Oak,,diy,Campaign Negative Phrase|"
            "Oak,,desk jobs,Campaign Negative Exact",
            "Campaign,Ad Group,Keyword,Criterion Type|Oak,Desks,café desk,Exact",
        ),
        (
            Format.GOOGLE,
            "Row Type,Action,Keyword status,Level,Campaign,Ad group,Negative keyword,Type|"
            "Negative keyword,Add,Enabled,Campaign,Oak,,diy,Phrase match|"
            "Negative keyword,Add,Enabled,Campaign,Oak,,desk jobs,Exact match",
            "Row Type,Action,Keyword status,Campaign,Ad group,Keyword,Type|"
            "Keyword,Add,Enabled,Oak,Desks,café desk,Exact match",
        ),
        (
            Format.MICROSOFT,
            "\ufeffType,Status,Id,Parent Id,Campaign,Ad Group,Keyword,Match Type,Name|"
            "Format Version,,,,,,,,6.0|Campaign Negative Keyword,Active,,,Oak,,diy,Phrase,|"
            "Campaign Negative Keyword,Active,,,Oak,,desk jobs,Exact,",
            "\ufeffType,Status,Id,Parent Id,Campaign,Ad Group,Keyword,Match Type,Name|"
            "Format Version,,,,,,,,6.0|Keyword,Active,,,Oak,Desks,café desk,Exact,",
        ),
        (Format.LIST, '"diy"|[desk jobs]', "[café desk]"),
    ],
)
def test_the_formats(db, scope, format, negatives, keywords):
    report(db, scope, "desk jobs", row("café desk", conversions=1))
    exclude(db, scope, "desk jobs")
    decide(db, scope, "diy")
    for side, expected in ((Side.EXCLUDE, negatives), (KEYWORDS, keywords)):
        assert prepare(db, scope, side, format).content.decode().splitlines() == expected.split("|")


def test_only_what_people_decided_or_what_converted_goes_out(db, scope):
    scopes.configure(db, scope.id, {"protected": "acme"})
    marked = [row("added", status=Status.ADDED), row("excluded", status=Status.EXCLUDED)]
    report(db, scope, *marked, row("won", conversions=1), row("dear", clicks=900), "acme jobs")
    add_batch(db, scope, {"good": "AA-", "bad": "FF-", "watch": "RR-", "split": "AF-"})
    add_batch(db, scope, {"open": "FFF"}, closed=False)
    exclude(db, scope, "won", "acme jobs")
    assert texts(prepare(db, scope)) == ["bad"]
    assert texts(prepare(db, scope, KEYWORDS, Format.LIST)) == ["good"]


def test_a_ruling_permits_one_exact_negative_and_nothing_wider(db, scope):
    scopes.configure(db, scope.id, {"protected": "acme"})
    report(db, scope, row("free desk", conversions=1), "acme jobs")
    for query in ("free desk", "acme jobs"):
        rule(db, scope, query, Label.NON_RELEVANT)
        with pytest.raises(AdScopeError, match="would block"):
            decide(db, scope, query)
    assert texts(prepare(db, scope)) == ["acme jobs", "free desk"]
    with pytest.raises(AdScopeError, match="protected"):
        decide(db, scope, "acme login")


def test_a_conversion_outranks_a_phrase_that_was_accepted_before_it(db, scope):
    decide(db, scope, "jobs")
    with pytest.raises(AdScopeError, match="accepted negative"):
        decide(db, scope, "desk jobs", side=KEYWORDS)
    report(db, scope, row("desk for two jobs", conversions=1))
    assert "which converted" in left_out(prepare(db, scope))["jobs"]
    assert texts(prepare(db, scope, KEYWORDS)) == ["desk for two jobs"]


def test_conflicts_follow_each_brokers_own_matching(db, scope):
    good = ["st louis", "c course", "f# book", "r&d desk", "crm free trial"]
    bad = ["st. louis", "c++ course", "f book", "r d desk", "free crm"]
    report(db, scope, *bad, *(row(text, conversions=1) for text in good))
    exclude(db, scope, *bad)
    google, microsoft = prepare(db, scope), prepare(db, scope, format=Format.MICROSOFT)
    assert texts(google) == ["c++ course", "free crm", "r d desk"]
    assert "“st louis”, which converted" in left_out(google)["st. louis"]
    assert texts(microsoft) == ["free crm"]
    assert "“+”" in left_out(microsoft)["c++ course"]


def test_text_is_never_cut_or_altered(db, scope):
    refused = [" ".join("abcdefghijk"), "x" * 81, "desk -oak", "=1+1", "＝1"]
    report(db, scope, *refused)
    exclude(db, scope, *refused)
    for format in (Format.GOOGLE, Format.LIST):
        made = prepare(db, scope, format=format)
        assert (made.lines, sorted(left_out(made))) == ([], sorted(refused))
        cells = csv.reader(export_notes.notes(made).decode("utf-8-sig").splitlines())
        assert not any(cell.startswith(("=", "＝")) for line in cells for cell in line)


def test_a_campaign_named_like_a_formula_costs_only_its_own_lines(db, scope):
    report(db, scope, "desk jobs", row("oak", "=SUM(A1)", conversions=1))
    exclude(db, scope, "desk jobs")
    made = prepare(db, scope)
    assert made.lines == [Line("desk jobs", Match.EXACT, "Oak")]
    assert "formula" in left_out(made)["desk jobs"]
    assert "formula" in left_out(prepare(db, scope, KEYWORDS))["oak"]


def test_negatives_go_to_each_of_the_scopes_campaigns_that_lacks_them(db, scope):
    report(db, scope, row("desk jobs", "Max", None), "oak", row("pine", "Pine"), row("elm", "Elm"))
    scopes.configure(db, scope.id, {"campaigns": "max,oak,pine"})
    live(db, scope, "jobs", campaign="Pine")
    exclude(db, scope, "desk jobs")
    assert [line[2:] for line in prepare(db, scope).lines] == [("Max", ""), ("Oak", "")]


def test_a_full_campaign_takes_no_more(db, scope, monkeypatch):
    monkeypatch.setitem(plan.NEGATIVES_PER_CAMPAIGN, Format.EDITOR.broker, 2)
    report(db, scope, "a", "b")
    live(db, scope, "diy")
    exclude(db, scope, "a", "b")
    made = prepare(db, scope)
    assert (texts(made), list(left_out(made))) == (["a"], ["b"])


def test_keywords_go_where_they_did_best(db, scope):
    bed = [row("oak bed", clicks=9), row("oak bed", "Pine", "Beds", conversions=1)]
    cots = [row("a cot", clicks=3), *(row(f"{n} cot", "Pine", "Cots", clicks=2) for n in "bc")]
    report(db, scope, *bed, *cots, row("live", conversions=1))
    live(db, scope, "live", kind=Kind.KEYWORDS)
    decide(db, scope, "cot", side=KEYWORDS)
    assert prepare(db, scope, KEYWORDS, target=Target(keyword_match=Match.PHRASE)).lines == [
        Line("cot", Match.PHRASE, "Pine", "Cots"),
        Line("oak bed", Match.PHRASE, "Pine", "Beds"),
    ]


def test_the_manager_names_a_destination_that_the_reports_lack(db, scope):
    report(db, scope, row("oak", None, None, conversions=1), row("jobs", None, None))
    exclude(db, scope, "jobs")
    decide(db, scope, "Never  Seen", side=KEYWORDS, match=Match.EXACT)
    for side, wanted in ((Side.EXCLUDE, ["jobs"]), (KEYWORDS, ["never seen", "oak"])):
        assert prepare(db, scope, side).homeless == len(wanted)
        assert texts(prepare(db, scope, side, Format.LIST)) == wanted
        named = prepare(db, scope, side, target=Target(campaign="C", ad_group="G"))
        assert (texts(named), {line.campaign for line in named.lines}) == (wanted, {"C"})


def test_a_keyword_that_a_negative_blocks_is_explained(db, scope):
    report(db, scope, row("oak desk", conversions=1), row("oak bed", "Oak", "Beds", conversions=1))
    live(db, scope, "[oak desk]", "[oak bed]", ad_group="Desks")
    made = prepare(db, scope, KEYWORDS)
    assert texts(made) == ["oak bed"]
    assert "ad group “Desks”" in left_out(made)["oak desk"]


def test_new_means_new_to_that_kind_and_format(db, scope):
    report(db, scope, "a", "b", row("won", conversions=1))
    exclude(db, scope, "a")
    assert texts(prepare(db, scope)) == texts(first := send(db, scope)) == ["a"]
    exclude(db, scope, "b")
    assert exports.awaiting(db, scope.id) == (1, 1, 0)
    assert texts(send(db, scope)) == ["b"]
    assert texts(send(db, scope)) == []
    assert texts(prepare(db, scope, everything=True)) == ["a", "b"]
    assert texts(prepare(db, scope, format=Format.LIST)) == ["a", "b"]
    assert exports.again(db, scope.id, exports.files(db, scope.id)[-1].id).content == first.content


def test_another_scopes_export_cannot_be_had(db, scope):
    report(db, scope, row("won", conversions=1))
    number = exports.record(db, prepare(db, scope, KEYWORDS), MIA)
    with pytest.raises(AdScopeError, match="no export"):
        exports.again(db, scopes.ensure(db, "other").id, number)


def test_a_reversal_says_once_what_to_remove(db, scope):
    report(db, scope, "a", "b", "c", row("won", conversions=1))
    exclude(db, scope, "a", "b", "c")
    decide(db, scope, "diy")
    number = exports.record(db, prepare(db, scope), MIA)
    send(db, scope, KEYWORDS)
    rule(db, scope, "a", Label.WATCH)
    rule(db, scope, "won", Label.WATCH)
    report(db, scope, row("b", conversions=1))
    decide(db, scope, "diy", PhraseState.TAKEN_BACK)
    assert exports.awaiting(db, scope.id).removals == 4
    assert "earlier export" in audit.findings(db, scope.id)[0].sentence
    assert texts(exports.again(db, scope.id, number)) == ["c"]
    told = send(db, scope, format=Format.LIST).removals
    assert [each.term.text for each in told] == ["a", "b", "diy"]
    assert [each.term.text for each in send(db, scope, KEYWORDS).removals] == ["won"]
    assert not send(db, scope).removals
    decide(db, scope, "diy")
    assert texts(send(db, scope)) == ["diy"]


def test_dropping_out_of_the_reports_reverses_nothing(db, scope):
    report(db, scope, "desk jobs", "oak desk", row("won", conversions=1))
    add_batch(db, scope, {"oak desk": "AA-", "desk jobs": "FF-"})
    send(db, scope), send(db, scope, KEYWORDS)
    report(db, scope, "other", replacing=[imports.listing(db, scope.id)[0].id])
    assert exports.awaiting(db, scope.id) == (0, 0, 0)
    with pytest.raises(AdScopeError, match="oak desk"):
        decide(db, scope, "oak")


def test_every_negative_is_traced_and_measured(db, scope):
    report(db, scope, "voted", "ruled", "a diy", "b diy")
    exclude(db, scope, "voted")
    rule(db, scope, "ruled", Label.NON_RELEVANT)
    decide(db, scope, "diy")
    made = prepare(db, scope).plan
    assert {t.text: (*made.sources[t][:2], *made.reach[t]) for t, _ in made.entries} == {
        "diy": ("Accepted by a manager", (MIA,), 2, 4),
        "ruled": ("A manager's ruling", (MIA,), 1, 2),
        "voted": ("2 of 3 votes", (MIA, RAJ), 1, 2),
    }


words = st.sampled_from(["a", "b", "a.", "a+", "a-b", "a'b", "&", "ab", "a,"])
some = st.sets(st.lists(words, min_size=1, max_size=2).map(" ".join), min_size=1, max_size=5)
_names = count()


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(good=some, bad=some, accepted=some, match=st.sampled_from(Match))
def test_no_exported_negative_blocks_a_known_relevant_query(db, good, bad, accepted, match):
    scope = scopes.ensure(db, f"scope {next(_names)}")
    for text in accepted:
        if not re.search(r",|^[& ]*$", text):
            decide(db, scope, text, match=match)
    report(db, scope, "c", *bad - good, *(row(text, conversions=1) for text in good))
    exclude(db, scope, "c", *bad)
    for format in Format:
        lines = prepare(db, scope, format=format).lines
        assert "c" in {line.text for line in lines}
        for line in lines:
            assert not any(blocks(Negative(*line[:2]), query, format.broker) for query in good)


def test_a_negative_that_is_live_at_google_still_goes_to_microsoft(db, scope):
    report(db, scope, "desk jobs")
    exclude(db, scope, "desk jobs")
    live(db, scope, "[desk jobs]")
    assert texts(prepare(db, scope)) == []
    assert texts(prepare(db, scope, format=Format.MICROSOFT)) == ["desk jobs"]

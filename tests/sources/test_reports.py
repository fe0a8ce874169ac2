import csv
import datetime as dt
import gzip

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from adscope.core.reports import DAWN, Keyword, Kind, Row
from adscope.sources.reports.options import (
    NeedsColumnsError,
    NeedsDateOrderError,
    NeedsDecimalMarkError,
)
from tests.reports import as_csv, as_xlsx, column, download, read, zipped

MARCH = (dt.date(2026, 3, 1), dt.date(2026, 3, 31))
# Headers; the words for Added, Excluded and None; two totals rows; a query; Excel's code page.
LANGUAGES = {
    "en_US": "Search term|Added/Excluded|Campaign|Impr.|Clicks|Cost|Conversions|Added|Excluded|None"
    "|Total: Search terms|Total: Other search terms|men’s café desk|cp1252",
    "de_DE": "Suchbegriff|Hinzugefügt/Ausgeschlossen|Kampagne|Impr.|Klicks|Kosten|Conversions"
    "|Hinzugefügt|Ausgeschlossen|Keine|Gesamt: Suchbegriffe|Gesamt: Sonstige Suchbegriffe"
    "|großer tisch|cp1252",
    "fr_FR": "Terme de recherche|Ajouté/Exclu|Campagne|Impr.|Clics|Coût|Conversions|Ajouté|Exclu"
    "|Aucun|Total : termes de recherche|Total : autres termes de recherche|bureau chêne|cp1252",
    "es_ES": "Término de búsqueda|Añadido/excluido|Campaña|Impr.|Clics|Coste|Conversiones|Añadido"
    "|Excluido|Ninguno|Total: términos de búsqueda|Total: otros términos de búsqueda"
    "|mesa pequeña|cp1252",
    "pt_BR": "Termo de pesquisa|Adicionada/excluída|Campanha|Impr.|Cliques|Custo|Conversões"
    "|Adicionada|Excluída|Nenhum|Total: Termos de pesquisa|Total: Outros termos de pesquisa"
    "|mesa de reunião|cp1252",
    "it_IT": "Termine di ricerca|Aggiunto/Escluso|Campagna|Impressioni|Clic|Costo|Conversioni"
    "|Aggiunto|Escluso|Nessuno|Totale: termini di ricerca|Totale: altri termini di ricerca"
    "|tavolo da caffè|cp1252",
    "nl_NL": "Zoekterm|Toegevoegd/uitgesloten|Campagne|Vert.|Klikken|Kosten|Conversies|Toegevoegd"
    "|Uitgesloten|Geen|Totaal: zoektermen|Totaal: andere zoektermen|tafel belgië|cp1252",
    "tr_TR": "Arama terimi|Eklenen/Hariç tutulan|Kampanya|Göstr.|Tıklamalar|Maliyet|Dönüşümler"
    "|Eklendi|Hariç tutuldu|Yok|Toplam: Arama terimleri|Toplam: Diğer arama terimleri"
    "|çalışma masası|cp1254",
    "ja_JP": "検索語句|追加済み / 除外済み|キャンペーン|表示回数|クリック数|費用|コンバージョン"
    "|追加済み|除外済み|なし|合計: 検索語句|合計: その他の検索語句|木製 デスク|cp932",
}


def in_one_cell(rows):
    """As a spreadsheet that expects semicolons opens a file with commas."""
    return [[line] for line in as_csv(rows).decode().splitlines()]


FORMS = {
    "csv": lambda rows, _: as_csv(rows, lineterminator="\n"),
    "excel csv": lambda rows, _: as_csv(rows, "utf-16", delimiter="\t"),
    "re-saved": lambda rows, page: as_csv(
        [[*r, *[""] * (8 - len(r))] for r in rows], page, delimiter=";"
    ),
    "blank rows": lambda rows, _: as_csv([each for row in rows for each in ([], row)], "utf-8-sig"),
    "old mac": lambda rows, _: as_csv(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "reversed": lambda rows, _: as_csv([row[::-1] for row in rows]),
    "one column": lambda rows, _: as_csv(in_one_cell(rows), delimiter=";"),
    "one column xlsx": lambda rows, _: as_xlsx(in_one_cell(rows)),
    "xlsx": lambda rows, _: as_xlsx([["Notes"]], rows),
    "zip": lambda rows, _: zipped(report=as_csv(rows)),
    "gzip": lambda rows, _: gzip.compress(as_csv(rows)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("locale", LANGUAGES)
def test_every_language_in_every_form_gives_the_same_rows(locale, form):
    *header, added, excluded, neither, listed, hidden, query, page = LANGUAGES[locale].split("|")

    def figures(*numbers):
        shapes = ("#,##0", "#,##0", "#,##0.00", "0.00")
        return [format_decimal(n, shape, locale) for n, shape in zip(numbers, shapes, strict=True)]

    rows = [
        ["Report"],
        [" - ".join(format_date(day, "long", locale) for day in MARCH)],
        header,
        [query, added, "Desks", *figures(12206, 2206, 1500.5, 2.5)],
        ["total desk", excluded, "Desks", *figures(5, 1, 0.5, 0)],
        ['48" desk, oak', neither, "Max", *figures(1, 0, 0, 0)[:3], " --"],
        [listed, "", "", *figures(12212, 2207, 1501, 2.5)],
        [hidden, "", "", *figures(10, 5, 4503, 0)],
    ]
    report = read(FORMS[form](rows, page))
    assert list(report.rows) == [
        Row(query, "Desks", None, None, None, 12206, 2206, 1500.5, 2.5, "added"),
        Row("total desk", "Desks", None, None, None, 5, 1, 0.5, 0, "excluded"),
        Row('48" desk, oak', "Max", None, None, None, 1, 0, 0, None, "neither"),
    ]
    assert (report.start, report.end) == MARCH
    assert (report.hidden_share, report.notes, report.skipped) == (0.75, (), {})


@given(st.lists(st.text(st.sampled_from("ab é日;,\"\t=:#'"), min_size=1), min_size=1, max_size=5))
def test_any_query_survives_any_separator(texts):
    texts = [" ".join(f"x {text}".split()) for text in texts]
    for separator in ",;\t":
        data = as_csv([["Query", "Clicks"], *([text, 1] for text in texts)], delimiter=separator)
        assert column(data, "query") == texts


def test_only_the_query_is_needed_and_a_missing_column_is_unknown():
    report = read("Search terms\nAll time\nSEARCH TERM\nOak  Desk\nnull\n007\ndesk, oak\n")
    assert list(report.rows) == [Row("oak desk"), Row("null"), Row("007"), Row("desk, oak")]
    assert (report.start, report.end) == (DAWN, None)


def test_a_scripts_export():
    report = read(
        "segments.date,search_term_view.search_term,metrics.cost_micros,status,adGroupName\n"
        "2026-03-01,oak desk,1250000,ADDED_EXCLUDED,Oak\n20260331,pine desk,0,NONE,Pine\n"
    )
    first, last = (day.toordinal() for day in MARCH)
    assert list(report.rows) == [
        Row("oak desk", None, "Oak", first, first, cost=1.25, status="added"),
        Row("pine desk", None, "Pine", last, last, cost=0, status="neither"),
    ]
    assert (report.start, report.end) == MARCH


def test_the_better_of_two_like_columns_wins():
    header = "Search,Cost (Converted currency),Converted currency code,Cost,Interactions,Clicks"
    report = read(f"{header}\noak desk,9.00,EUR,US$7.50,4,3\n")
    assert (list(report.rows), report.currency) == ([Row("oak desk", clicks=3, cost=7.5)], "USD")


MICROSOFT = (
    '"Report Name: Terms"\n"Report Time: 3/1/2026,3/8/2026"\n"Last Completed Available Day: '
    '4/2/2026 1:00:00 AM"\n"Report Aggregation: {}"\n\n'
    "TimePeriod,SearchQuery,Conversions,ConversionsQualified\n2026-03-01,oak desk,0,1.5\n\n"
    '"©2026 Microsoft Corporation. All rights reserved. "\n'
)


@pytest.mark.parametrize(("step", "day"), [("Daily", MARCH[0].toordinal()), ("Weekly", None)])
def test_microsofts_report(step, day):
    report = read(zipped(terms=MICROSOFT.format(step)))
    assert list(report.rows) == [Row("oak desk", start=day, end=day, conversions=1.5)]
    assert (report.start, report.end, report.skipped) == (MARCH[0], dt.date(2026, 3, 8), {})


def test_amazons_product_ids_are_skipped_and_counted():
    header = ["Start Date", "End Date", "Customer Search Term", "Spend ", "14 Day Total Orders (#)"]
    terms = ["b0abc12345", "012345678X", "bookshelve", 1984]
    report = read(as_xlsx([header, *([*MARCH, term, 1.234, 1] for term in terms)]))
    assert [(row.query, row.cost) for row in report.rows] == [
        ("bookshelve", 1.234),
        ("1984", 1.234),
    ]
    assert (list(report.skipped.values()), report.start, report.end) == ([2], *MARCH)
    assert column("Search term\nb0abc12345\n", "query") == ["b0abc12345"]


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("Suchbegriff;Kosten\na;2.206", 2206),
        ("検索語句;費用\na;2,206", 2206),
        ("Query;Cost\na;2.206\nb;0,5", 2206),
        ("Query;Cost\na;2.206\nb;0.5", 2.206),
        ("Query;Cost;Clicks\na;2.206;1.100", 2206),
        ("Query;Cost;CTR\na;2.206;7,2%", 2206),
        ("Query;Cost\na;1,02,206.5", 102206.5),
        ("Query;Cost\na;CHF 2’206.50", 2206.5),
        ("Query;Cost\na;2 206,50 €", 2206.5),
        ("Query;Cost\na;2.2E+03", 2200),
        ("Query;Cost\na;< 10", None),
        ("Query;Cost\na; $ -   ", 0),
    ],
)
def test_the_decimal_mark_is_decided_for_the_whole_file(text, cost):
    assert column(text, "cost")[0] == cost


def test_a_decimal_mark_in_doubt_is_asked_about():
    with pytest.raises(NeedsDecimalMarkError, match=r"2\.206"):
        read("Término de búsqueda;Costo\na;2.206")
    assert column("Término de búsqueda;Costo\na;2.206", "cost", decimal_mark=",") == [2206]


@pytest.mark.parametrize(
    "dates",
    [
        "1 March 2026 - 31 March 2026",
        "Mar 1 – Mar 31, 2026",
        "Mar 1 - 31, 2026",
        "1\xa0mars 2026\xa0-\xa031\xa0mars 2026",
        "1–31 March 2026",
        "MARCH 1, 2026-MARCH 31, 2026",
        "Date range: 2026-03-01 to 2026-03-31",
        "2026/03/01 - 2026/03/31",
        "2026.03.01-2026.03.31",
        "01.03.2026 - 31.03.2026",
        "01-03-2026 - 31-03-2026",
        "3/1/26 - 3/31/26",
        "01/03/2026-31/03/2026",
        "Last 30 days (March 1, 2026 - March 31, 2026)",
        "From 2026-03-01 to 2026-03-31",
        "Du 1 mars 2026 au 31 mars 2026",
    ],
)
def test_date_ranges(dates):
    report = read(download("a,1", header="Search term,Clicks", dates=dates))
    assert (report.start, report.end) == MARCH


@pytest.mark.parametrize("line", ["Erstellt am 02.04.2026 10:15", "Acme 2026 (123-456-7890)"])
def test_other_numbers_above_the_header_do_not_hide_the_range(line):
    report = read(f"{line}\n1 March 2026 - 31 March 2026\nSearch term,Clicks\na,1")
    assert (report.start, report.end) == MARCH


@pytest.mark.parametrize(
    ("dates", "start"),
    [
        ("Jan 14, 2026", "2026-01-14"),
        ("Report Time: 1/14/2026,1/14/2026", "2026-01-14"),
        ("Dec 15 - Jan 14, 2026", "2025-12-15"),
    ],
)
def test_one_day_and_a_range_over_new_year(dates, start):
    report = read(download("a,1", header="Search term,Clicks", dates=dates))
    assert (str(report.start), str(report.end)) == (start, "2026-01-14")


@pytest.mark.parametrize(
    "line",
    [
        *("Last month", "Desks 2026", "31/31/2026", "1.3. - 31.3.2026", "2026年3月1日～31日"),
        *("Created: March 1, 2026", "Report date: 2 April 2026", "Stand 02.04.2026"),
    ],
)
def test_unreadable_dates_are_unknown(line):
    assert read(download("a,1", header="Search term,Clicks", dates=line)).start is None


def test_day_and_month_order_comes_from_the_file_or_is_asked_about():
    rows = "Day,Search term\n01/03/2026,a\n02/03/2026,a\n"
    march = [dt.date(2026, 3, day).toordinal() for day in (1, 2)]
    assert column(f"1 March 2026 - 5 March 2026\n{rows}", "start") == march
    assert column(f"{rows}13/03/2026,a\n", "start")[:2] == march
    assert column(rows, "start", day_first=True) == march
    with pytest.raises(NeedsDateOrderError, match="01/03/2026"):
        read(rows)


def test_totals_rows_go_and_queries_like_them_stay():
    report = read(
        "Day,Search term,Campaign,Cost\n2026-03-01,total,A,10\n2026-03-01,total: recall,A,20\n"
        "2026-03-01,Total: Account,A,30\nTotal: Search terms,,,61\nTotal: Account, --,,100\n"
    )
    assert report.rows.columns["query"] == ["total", "total: recall", "total: account"]
    assert report.hidden_share == pytest.approx(0.39)
    assert "cost 60.00 against 61.00" in report.notes[0]
    bare = "Search term,Cost\ntotal,1\ntotal: recall,2\nTotal: Account,3\nTotal,3\n"
    assert column(bare, "query") == ["total", "total: recall"]


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        ("Query,Clicks\nOak,50\nTotal,3\nElm,1", ["oak", "total", "elm"]),
        ("Query\nOak\nTotal", ["oak", "total"]),
        ("Query,Campaign,Ad group,Clicks\noak,A,B,5\ntotal,,,1", ["oak", "total"]),
        ("query,clicks\noak,5\ntotal,80", ["oak", "total"]),
        ("query,clicks\noak,5\nelm,3\ntotal,8", ["oak", "elm"]),
        ("Query,Clicks\nTOTAL,90\nOAK,5\nELM,3", ["oak", "elm"]),
        ("query,clicks\noak,5\ntotal: account,5\ntotal: shopping,0", ["oak"]),
        ("Query,Clicks\noak,5\nTotal - Search terms,5\nOther search terms,9", ["oak"]),
        ("Query,Campaign,Clicks\noak,A,5\nelm,A,3\nGesamtergebnis,,8", ["oak", "elm"]),
        ("Query,Campaign,Clicks\noak,A,5\nelm,A,3\nash,,7", ["oak", "elm", "ash"]),
        ("Query,Campaign,Clicks\noak,A,5\nRazem: konto,,9", ["oak"]),
    ],
)
def test_figures_tell_a_total_from_a_query_where_its_label_does_not(text, queries):
    assert column(text, "query") == queries


def test_an_apostrophe_that_guards_a_formula_is_no_part_of_the_query():
    assert column("Query\n'+1 desk\n'=desk\n'90s desk", "query") == [
        "+1 desk",
        "=desk",
        "'90s desk",
    ]


def test_a_second_sheet_of_search_terms_is_not_passed_over_in_silence():
    [note] = read(as_xlsx([["Query"], ["oak"]], [["Notes"]], [["Query"], ["elm"]])).notes
    assert "“Sheet1”, not “Sheet3”." in note


def test_a_bulk_file_of_negatives_keeps_its_match_types():
    report = read("Row Type,Campaign,Negative keyword,Type\nNegative keyword,A,diy,Exact match")
    assert report.keywords == [Keyword("diy", "exact", "A")]


def test_an_unknown_status_is_reported_and_not_guessed():
    report = read("Search term,Added/Excluded\noak desk,Pending\npine desk,Added\n")
    assert report.rows.columns["status"] == [None, "added"]
    assert "“Pending” (1)" in report.notes[0]


def test_unknown_headers_are_listed_and_can_be_named():
    text = "Raport\nHasło,Keyword,Kliknięcia\nbiurko,biurka,3\n"
    with pytest.raises(NeedsColumnsError, match="“Hasło”, “Keyword”, “Kliknięcia”"):
        read(text)
    assert "did not use “Kliknięcia”" in read(text, columns={"query": "hasło"}).notes[0]
    named = read(text, columns={"query": "Hasło", "clicks": "Kliknięcia"})
    assert list(named.rows) == [Row("biurko", clicks=3)]
    with pytest.raises(NeedsColumnsError, match="no column “Koszt”"):
        read(text, columns={"query": "Hasło", "cost": "Koszt"})


def test_rows_that_hold_no_query_are_skipped_and_counted():
    report = read(
        f"Query,Clicks\n,1\n#NAME?,1\nQuery,Clicks\n{'長' * 900},1\no\0ak,1\n\nA remark\n"
    )
    assert (report.rows.columns["query"], sum(report.skipped.values())) == (["oak"], 5)


def test_the_negative_keyword_report():
    report = read(
        "Negative keyword report\nAll time\n"
        "Negative keyword,Keyword or list,Campaign,Ad group,Level,Match type\n"
        '"""Desk Jobs""",Keyword,A, --,Campaign,Phrase match\n[diy],Keyword,A,Oak,Ad group,\n'
        "free,Keyword,B, --,Campaign,Broad match\n,Keyword,B, --,Campaign,Broad match\n"
        "[],Keyword,B, --,Campaign,Exact match\nused,Keyword,B, --,Campaign,Vague\n"
        "House Rules,List,A, --,Campaign, --\n"
    )
    assert (report.kind, report.attached_lists) == (Kind.NEGATIVES, (("A", "House Rules"),))
    assert report.keywords == [
        Keyword("desk jobs", "phrase", "A"),
        Keyword("diy", "exact", "A", "Oak"),
        Keyword("free", "broad", "B"),
    ]
    assert sum(report.skipped.values()) == 3


def test_the_keyword_report():
    report = read(
        "Keyword status,Keyword,Match type,Campaign,Ad group,Status,Max. CPC\n"
        "Enabled,[oak desk],Exact match,A,Oak,Eligible,1\nRemoved,desk,Broad match,A,Oak,,1\n"
        "Paused,pine desk,Broad match,A,Pine,Paused,1\nTotal: Account, --, --, --, --,,\n"
    )
    assert (report.kind, list(report.skipped.values())) == (Kind.KEYWORDS, [1])
    assert [keyword.text for keyword in report.keywords] == ["oak desk", "pine desk"]

from hypothesis import given
from hypothesis import strategies as st

from adscope.core.labels import Status
from adscope.core.overlap import Period, by_place, recency, tally
from adscope.core.reports import DAWN, NEITHER, Row

ZERO = DAWN.toordinal() + 9000


def row(campaign="A", ad_group=None, day=None, **figures):
    return Row("q", campaign, ad_group, day and ZERO + day, day and ZERO + day, **figures)


def report(start, end, *rows):
    """No start is a report without dates."""
    return Period(ZERO + start if start else DAWN.toordinal(), ZERO + end, bool(start)), rows


def history(*reports):
    """Given in the order of their import."""
    order = sorted(range(len(reports)), key=lambda n: recency(reports[n][0], n), reverse=True)
    return [reports[n] for n in order]


def total(*reports):
    return tally(history(*reports))


def test_reports_that_do_not_overlap_add_up():
    found = total(report(1, 7, row(clicks=1), row(clicks=2)), report(8, 14, row(clicks=4)))
    assert (found.clicks, found.cost, found.days_left_out) == (7, None, False)


def test_the_newest_of_overlapping_reports_counts():
    month, later = report(1, 30, row(clicks=1)), report(30, 31, row(clicks=2))
    assert (total(later, month).clicks, total(later, month).days_left_out) == (2, True)
    week = report(24, 30, row(clicks=4))
    assert (total(month, week).clicks, total(month, week).days_left_out) == (1, False)
    assert total(month, report(1, 30, row(clicks=8))).clicks == 8


def test_a_report_that_was_left_out_blocks_nothing():
    weekly = [report(start, start + 9, row(clicks=start)) for start in (1, 8, 15)]
    assert total(*weekly).clicks == 15 + 1


def test_campaigns_overlap_apart_and_none_stands_for_all():
    old = report(1, 30, row("A", clicks=1), row("B", clicks=2))
    assert total(old, report(1, 30, row("A", clicks=4))).clicks == 6
    assert total(old, report(1, 30, row("a", clicks=4))).clicks == 6
    assert total(old, report(1, 30, row(None, clicks=4))).clicks == 4
    assert total(report(1, 30, row(None, clicks=4)), old).clicks == 3


def test_a_missing_column_erases_nothing():
    old = report(1, 30, row(clicks=1, conversions=2, status="excluded"))
    found = total(old, report(1, 31, row(clicks=5)))
    assert found[:6] == (None, 5, None, 2, True, Status.EXCLUDED)


def test_a_conversion_stands_until_a_report_covers_its_dates():
    won = report(1, 30, row(conversions=0.5))
    partly = total(won, report(8, 37, row(conversions=0)))
    assert (partly.conversions, partly.converted) == (0, True)
    assert not total(won, report(1, 37, row(conversions=0))).converted
    assert total(won, report(1, 37, row("B", conversions=0))).converted
    assert total(won, report(None, 40, row(conversions=0))).converted
    assert not total(report(None, 40, row(conversions=1)), report(None, 40, row(conversions=0)))[4]


def test_a_day_is_restated_again_and_again():
    reads = [report(1, 9, row(day=5, conversions=n)) for n in (0, 1, 0)]
    assert [total(*reads[:n]).converted for n in (1, 2, 3)] == [False, True, False]


def test_the_newest_status_in_each_ad_group_counts_and_added_wins():
    added = report(1, 7, row("A", "Oak", status="added"))
    assert total(added, report(8, 9, row("A", "Pine", status="excluded"))).status is Status.ADDED
    assert total(added, report(8, 9, row("A", "Oak", status="excluded"))).status is Status.EXCLUDED
    assert total(added, report(8, 9, row(None, status=NEITHER))).status is None


def test_a_place_is_remembered_when_a_newer_report_names_none():
    old = report(1, 7, row("A", "Oak", clicks=3, status=NEITHER))
    place = by_place(history(old, report(1, 9, row(None, "Oak", clicks=5, status="added"))))[
        "A", "Oak"
    ]
    assert (place.clicks, place.status) == (3, Status.ADDED)


@given(
    st.dictionaries(st.tuples(st.sampled_from("AB"), st.integers(1, 12)), st.integers(1, 9)),
    st.lists(st.tuples(st.integers(1, 12), st.integers(0, 6), st.booleans(), st.booleans())),
)
def test_downloads_of_one_account_never_exceed_it_and_daily_ones_equal_it(truth, downloads):
    reports, seen = [], {}
    for start, length, daily, named in downloads:
        held = {key: n for key, n in truth.items() if start <= key[1] <= start + length}
        seen |= held
        rows = [
            row(c if named else None, None, d if daily else None, clicks=n)
            for (c, d), n in held.items()
        ]
        reports += [report(start, start + length, *rows)] if rows else []
    found = total(*reports)
    assert (found.clicks or 0) <= sum(seen.values())
    if all(daily for _, _, daily, _ in downloads):
        assert ((found.clicks or 0), found.days_left_out) == (sum(seen.values()), False)
    assert total(*reports, *reports) == found

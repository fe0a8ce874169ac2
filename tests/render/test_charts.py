import subprocess
import sys
from datetime import date

from adscope.core.labels import Label, Side
from adscope.render import charts

MONDAY, TUESDAY = date(2026, 3, 2), date(2026, 3, 3)


def test_names_are_drawn_as_text():
    chart = charts.heat_map(["$\\nothing$", "Bo", "Cy"], {(0, 1): -0.2, (1, 2): 0.9})
    assert chart.png.startswith(b"\x89PNG")
    assert "Highest: Bo and Cy, 0.90. Lowest: $\\nothing$ and Bo, -0.20." in chart.alt_text


def test_a_name_that_the_font_lacks_gets_a_number():
    assert "No. 2 is 田中." in charts.heat_map(["Çoğal", "田中"], {(0, 1): 0.5}).caption


def test_lines_are_described_in_words():
    kappa = charts.kappa_over_time({MONDAY: -0.001, TUESDAY: 0.5}, "day")
    approval = charts.approval_over_time({Side.EXCLUDE: {MONDAY: 0.25}}, "day")
    assert "0.00 (2 Mar), 0.50 (3 Mar)" in kappa.alt_text
    assert "To exclude: 25% (2 Mar)" in approval.alt_text


def test_a_single_score_can_be_drawn():
    assert "relevant, 1.5 (1 in all)" in charts.rsv_by_label({Label.RELEVANT: [1.5]}).alt_text


def test_matplotlib_loads_late_and_without_pyplot():
    script = """
import sys
from adscope.render import charts
assert "matplotlib" not in sys.modules
charts.heat_map(["a", "b"], {(0, 1): 0.5})
assert "matplotlib.pyplot" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

import re
from pathlib import Path

import pytest

from adscope.core.settings import Settings
from tests import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_reference_has_the_commands_real_help():
    assert reference.PAGE.read_text() == reference.current_page(), "python -m tests.reference"


def test_the_reference_has_every_setting():
    listed = re.findall(r"^\| `(\w+)` \|", reference.PAGE.read_text(), re.M)
    assert set(Settings().as_text()) <= set(listed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    for path, anchor in links:
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]

"""The demo's page, in a real browser and against requests from other sites' pages."""

import re
import shutil
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.demo import play, world

MARKUP = "<img src=x onerror=alert(1)> *a* <!channel>"
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    report = tmp_path_factory.mktemp("demo") / "report.csv"
    report.write_text(f"Search term,Clicks,Cost\n{MARKUP},9,30\noak desk,3,4\ndesk jobs,1,2\n")
    with world.running(report, print) as running:
        yield running.slack, play.serve_page(running)
        assert not running.slack.refusals


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_visitor_on_a_phone_votes_types_and_uses_dialogs(demo):
    _, url = demo
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 375, "height": 700})
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        expect.set_options(timeout=20_000)

        def type_command(text):
            page.get_by_label("Command").fill(f"/adscope {text}")
            page.keyboard.press("Enter")

        page.goto(url)
        expect(page.get_by_text(MARKUP, exact=True)).to_be_visible()
        expect(page.get_by_text("Sam (simulated)")).to_be_visible()
        assert page.locator("#feed img").count() == 0
        assert page.locator("#feed").evaluate("feed => feed.scrollWidth <= feed.clientWidth")

        page.get_by_role("button", name="Flip").first.click()
        ballot = page.locator("article", has_text="Your ballot")
        expect(ballot).to_contain_text("✓ Flip")
        ballot.get_by_role("button", name="Undo").click()
        expect(ballot).not_to_contain_text("✓ Flip")

        type_command("setup")
        page.locator("[data-block=time]").fill("10:30")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("article").last).to_contain_text("10:30")

        page.get_by_role("button", name="Next day").click()
        expect(page.locator("article").first).to_contain_text("Closed")

        type_command("import")
        report = {"name": "new.csv", "mimeType": "text/csv", "buffer": b"Search term,Clicks\nbed,1"}
        page.get_by_label("Reports").set_input_files(report)
        page.get_by_role("button", name="Import", exact=True).click()
        page.get_by_role("button", name="Messages").click()
        expect(page.locator("#dm")).to_contain_text("1 new query")

        page.get_by_role("button", name="# paid-search").click()
        type_command("import list")
        page.get_by_role("button", name="Take back").first.click()
        page.locator("#confirm").get_by_role("button", name="Take back").click()
        expect(page.locator("#channel article").last).to_contain_text(
            re.compile("t(aken|ook) back", re.I)
        )

        type_command("pause")
        expect(page.locator("#channel article").last).to_contain_text("/adscope resume")
        page.get_by_role("button", name="Next day").click()
        expect(page.locator("#notice")).to_contain_text("/adscope resume")

        page.get_by_role("button", name="Home").click()
        expect(page.locator("#home")).to_contain_text("#paid-search")
        assert errors == []


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Content-Type": "application/json", "Origin": "https://elsewhere.example"}, 403),
        ({"Content-Type": "application/json", "Host": "elsewhere.example"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_another_sites_page_cannot_act(demo, headers, status):
    _, url = demo
    with pytest.raises(HTTPError, match=str(status)):
        urlopen(Request(f"{url}/act", b'{"do": "next_day"}', headers))


def test_another_sites_page_cannot_reach_the_stand_in(demo):
    slack, _ = demo
    with pytest.raises(HTTPError, match="403"):
        urlopen(Request(f"{slack.url}/socket", headers={"Origin": "https://elsewhere.example"}))

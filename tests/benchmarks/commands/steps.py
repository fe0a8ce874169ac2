"""Every command, in the order in which it is timed. A step ends when its whole answer is there."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.benchmarks.rig import CHANNEL, RATERS, adscope, next_batch
from tests.google_ads.account import CUSTOMER

MANAGER = RATERS[0]


def in_slack(slack, report, seed):
    """The steps by name. The last ends the voting."""

    def ask(text, expect, user=MANAGER):
        return slack.reply_to(slack.command(user, CHANNEL, text), expect)

    def in_dialog(text, values, expect):
        slack.command(MANAGER, CHANNEL, text)
        slack.reply_to(slack.submit(MANAGER, values), expect)

    def press(text, button, expect):
        """Times the button together with the command that shows it."""
        slack.reply_to(slack.click(MANAGER, ask(text, button), button), expect)

    def together(*commands):
        with ThreadPoolExecutor(len(commands)) as pool:
            list(pool.map(lambda command, user: ask(*command, user), commands, RATERS))

    def home():
        slack.open_home(MANAGER)
        slack.wait_for_home(MANAGER, "")

    phrases, keywords = ("phrases", "to include"), (f"keywords {seed}", "Not relevant")
    return {
        "help": partial(ask, "help", "/adscope status"),
        "setup": partial(in_dialog, "setup", {"quorum": "2"}, "Saved"),
        "import": lambda: in_dialog(
            "import", {"files": [(report.name, report.read_bytes())]}, " rows, "
        ),
        "import list": partial(ask, "import list", "Take back"),
        "next, after an import": partial(next_batch, slack),
        "next": partial(next_batch, slack),
        "status": partial(ask, "status", "queries"),
        "dm": partial(ask, "dm", "exclusion"),
        "Home tab": home,
        "why": partial(ask, f"why {seed} for my cabin", "RSV"),
        "phrases": partial(ask, *phrases),
        "phrases, Accept": partial(press, "phrases exclude", "Accept", "Take back"),
        "phrases check": partial(ask, f"phrases check {seed}", "block"),
        "phrases list": partial(ask, "phrases list", "Take back"),
        "phrases audit": partial(ask, "phrases audit", "block"),
        "keywords": partial(ask, *keywords),
        "next, after Accept": partial(next_batch, slack),
        "agreement": partial(ask, "agreement", "agree"),
        "disputes": partial(ask, "disputes", "ispute"),
        "rule": partial(ask, "rule", "uling"),
        "digest": partial(ask, "digest year", "Charts for"),
        "export": partial(ask, "export editor", "in your direct messages"),
        "4 phrases at once": partial(together, *[phrases] * 4),
        "4 others at once": partial(
            together,
            ("export editor all", "in your direct messages"),
            (f"keywords cheap {seed}", "Not relevant"),
            ("digest year", "Charts for"),
            phrases,
        ),
        "apply": partial(press, "apply", "Add to Google Ads", "was confirmed"),
        "apply undo": partial(press, "apply undo", "Remove from Google Ads", "was confirmed"),
        "pause": partial(ask, "pause", "Paused"),
        "resume": partial(ask, "resume", "Resumed"),
        "anonymise": partial(press, f"anonymise {RATERS[1]}", "Anonymise", "Done"),
        "close": partial(ask, "close", "Closed"),
    }


def on_the_command_line(url, report, seed):
    lines = [
        ["--help"],
        ["manifest"],
        ["db", "upgrade"],
        ["config"],
        ["imports"],
        ["queries"],
        ["votes"],
        ["agreement"],
        ["phrases"],
        ["phrases", "--method", "thesis"],
        ["keywords", seed],
        ["evaluate"],
        ["encode"],
        ["export", "--format", "editor", "--all", "--negatives"],
        ["export", "--format", "editor", "--all", "--keywords"],
        ["apply", "--yes"],
        ["undo", "--yes"],
        ["sync"],
        ["unlink"],
        ["link", CUSTOMER],
        ["close"],
        ["pause"],
        ["resume"],
        ["anonymise", "--yes", MANAGER],
        ["imports", "--take-back", "2"],
        ["import", report],
        ["delete", "--yes"],
    ]
    unsaid = {seed, report, CUSTOMER, MANAGER, "--yes", "--format", "editor", "--all", "2"}
    return {
        " ".join(word for word in line if word not in unsaid): partial(adscope, url, *line)
        for line in lines
    }

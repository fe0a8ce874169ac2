"""Every command, in the order in which it is timed. A step ends when its whole answer is there."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import call

from tests.benchmarks.rig import CHANNEL, RATERS, adscope, made_up_report, next_batch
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

    def upload(name, content):
        in_dialog("import", {"files": [(name, content)]}, " rows, ")

    def together(*works):
        with ThreadPoolExecutor(len(works)) as pool:
            list(pool.map(call, works))

    def dialog_only(text):
        slack.command(MANAGER, CHANNEL, text)
        slack.wait_for_dialog(MANAGER)
        slack.cancel(MANAGER)

    def home():
        slack.open_home(MANAGER)
        slack.wait_for_home(MANAGER, "")

    phrases = ("phrases", "to include")
    return {
        "help": partial(ask, "help", "/adscope status"),
        "setup": partial(in_dialog, "setup", {"quorum": "2"}, "Saved"),
        "import": partial(upload, report.name, report.read_bytes()),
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
        "keywords": partial(ask, f"keywords {seed}", "Not relevant"),
        "next, after Accept": partial(next_batch, slack),
        "agreement": partial(ask, "agreement", "agree"),
        "disputes": partial(ask, "disputes", "ispute"),
        "rule": partial(ask, "rule", "uling"),
        "digest": partial(ask, "digest year", "Charts for"),
        "export": partial(ask, "export editor", "in your direct messages"),
        "apply": partial(press, "apply", "Add to Google Ads", "was confirmed"),
        "apply undo": partial(press, "apply undo", "Remove from Google Ads", "was confirmed"),
        # By now every library is loaded, so these two show the most memory that the bot takes.
        "phrases, 3 at once": partial(together, *(partial(ask, *phrases, r) for r in RATERS[:3])),
        "import and 4 more at once": partial(
            together,
            partial(upload, "May.csv", made_up_report(2500, "May", seed=1)),
            partial(ask, "export editor all", "in your direct messages"),
            partial(ask, f"keywords cheap {seed}", "Not relevant", RATERS[1]),
            partial(ask, "digest year", "Charts for", RATERS[2]),
            partial(ask, *phrases, RATERS[3]),
        ),
        "delete, its dialog": partial(dialog_only, "delete"),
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

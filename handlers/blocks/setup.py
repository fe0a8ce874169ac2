"""The settings dialog."""

from enum import StrEnum

from adscope.core.settings import DAYS, DIGESTS, MODELS, SELECTIONS, Settings
from handlers.blocks import kit
from handlers.blocks.kit import Block


class Dialog(StrEnum):
    CREATE = "setup_create"
    CHANGE = "setup_change"


_CHOICES = {
    "hybrid": "Words and meaning (recommended)",
    "thesis": "Words only",
    "balanced": "The clearest and the most instructive (recommended)",
    "extremes": "Only the highest and lowest scores",
    "informative": "Only those that teach AdScope most",
}


def dialog(callback: Dialog, settings: Settings) -> Block:
    """A new scope is asked only what it needs for its first batch."""
    text = settings.as_text()
    days = {day: kit.option(day, day.title()) for day in DAYS}
    managers: Block = {"type": "multi_users_select"}
    if settings.managers:
        managers["initial_users"] = list(settings.managers)
    fields = [
        kit.field(
            "about",
            "What we sell",
            kit.text_input(settings.about, multiline=True),
            hint="A sentence or two, in your customers' words. It guides the first batches.",
            optional=True,
        ),
        kit.field(
            "protected",
            "Protected terms",
            kit.text_input(text["protected"]),
            hint="Your brand and product names, with commas between. A vote never blocks them.",
            optional=True,
        ),
        kit.field(
            "time", "Time of the batch", {"type": "timepicker", "initial_time": text["time"]}
        ),
        kit.field(
            "days",
            "Days",
            {
                "type": "checkboxes",
                "options": list(days.values()),
                "initial_options": [days[day] for day in settings.days],
            },
        ),
        kit.field(
            "timezone",
            "Time zone",
            kit.text_input(settings.timezone),
            hint="Such as Europe/Berlin.",
        ),
        kit.field(
            "managers",
            "Managers",
            managers,
            hint="They import, settle disputes and export. Workspace admins always can.",
            optional=True,
        ),
    ]
    if callback is Dialog.CREATE:
        return kit.dialog(callback, "Set up AdScope", fields, submit="Set up")
    return kit.dialog(callback, "AdScope settings", [*fields, kit.divider(), *_finer_points(text)])


def _finer_points(text: dict[str, str]) -> list[Block]:
    def choice(name: str, label: str, values: tuple[str, ...]) -> Block:
        options = (kit.option(value, _CHOICES.get(value, value.title())) for value in values)
        return kit.field(name, label, kit.select(options, text[name]))

    return [
        kit.field("quorum", "Votes needed to decide a query", kit.text_input(text["quorum"])),
        choice("digest", "Digest", DIGESTS),
        choice("outsiders", "Guests and other organisations may vote", ("no", "yes")),
        kit.field(
            "campaigns",
            "Campaigns",
            kit.text_input(text["campaigns"]),
            hint="Names as in the report, with commas between. Empty means all of them.",
            optional=True,
        ),
        choice("model", "Score queries by", MODELS),
        choice("selection", "Queries in a batch", SELECTIONS),
    ]

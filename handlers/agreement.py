"""`/adscope agreement`: the team's figures for everyone, other people's for managers."""

from collections.abc import Callable

from adscope.core.periods import parse_days
from adscope.render import charts
from adscope.render.charts import Chart
from adscope.render.table import csv_file
from adscope.services import agreement, votes
from adscope.services.agreement import Report
from handlers import files, people
from handlers.blocks import agreement as blocks
from handlers.blocks.agreement import Action
from handlers.blocks.kit import Message
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Handler, Router

# More names than this cannot be read on a heat map, so it shows those who voted most.
_MOST_ON_HEAT_MAP = 30


def register(router: Router) -> None:
    router.command("agreement [week|month|14d]", "How far the team agrees.", show, Role.MEMBER)
    router.button(Action.DETAIL, show_detail, Role.MEMBER)
    router.button(Action.PAIRS, _paged(blocks.each_pair), Role.MANAGER)
    router.button(Action.PEOPLE, _paged(blocks.each_person), Role.MANAGER)
    router.button(Action.CSV, send_votes, Role.MANAGER)


def show(request: Request) -> None:
    bot, scope, manager = request.bot, request.scope, request.is_manager
    report = agreement.report(request.db, scope, parse_days(request.text))
    if not manager:
        report = report.as_seen_by(request.user)
    has_charts = len(report.trend) > 1 or any(p.cohen is not None for p in report.labels.pairs)
    request.reply(
        blocks.summary(report, scope.id, request.user, manager=manager, charts=has_charts)
    )
    if has_charts:
        drawn = _heat_map(request, report)
        if len(report.trend) > 1:
            drawn.append(charts.kappa_over_time(report.trend, report.step))
        comment = f"Agreement in <#{scope.channel}>, {blocks.period(report.days)}."
        with files.or_else_say(request, "The charts could not be sent. The figures above stand."):
            files.send_charts(bot, bot.dm_channel(request.user), drawn, comment)


def show_detail(request: Request) -> None:
    days, _ = _days_and_start(request)
    request.reply(blocks.detail(agreement.report(request.db, request.scope, days)))


def send_votes(request: Request) -> None:
    days, _ = _days_and_start(request)
    table = votes.as_table(agreement.revealed_votes(request.db, request.scope, days))
    request.bot.client.files_upload_v2(
        channel=request.bot.dm_channel(request.user),
        file=csv_file(*table),
        filename="votes.csv",
        initial_comment=f"Votes in <#{request.scope.channel}>, {blocks.period(days)}.",
    )
    request.reply("The votes are in your direct messages. Open batches are left out.")


def _paged(page: Callable[[Report, int, int], Message]) -> Handler:
    def show_page(request: Request) -> None:
        days, start = _days_and_start(request)
        report = agreement.report(request.db, request.scope, days)
        request.reply(page(report, request.scope.id, start))

    return show_page


def _days_and_start(request: Request) -> tuple[int | None, int]:
    days, start = map(int, request.text.split(":"))
    return days or None, start


def _heat_map(request: Request, report: Report) -> list[Chart]:
    known = {pair.raters: pair.cohen for pair in report.labels.pairs if pair.cohen is not None}
    paired = sorted({place for pair in known for place in pair})
    shown = sorted(sorted(paired, key=lambda p: -report.raters[p].votes)[:_MOST_ON_HEAT_MAP])
    kappas = {
        (shown.index(first), shown.index(second)): kappa
        for (first, second), kappa in known.items()
        if first in shown and second in shown
    }
    names = people.names(request.bot, [report.raters[place].id for place in shown])
    return [charts.heat_map(names, kappas)] if kappas else []

"""Reading an account: who it is, and the keywords, negatives and lists that are live in it."""

import datetime as dt
from typing import Any
from zoneinfo import ZoneInfo

from adscope.core.ad_account import Account, AdGroup, Attachment, Campaign, Criterion, Customer
from adscope.core.labels import Match
from adscope.core.text import normalise
from adscope.sources.google_ads import gaql
from adscope.sources.google_ads.client import Client, enum_name

_SEARCH_CHANNELS = ("SEARCH", "SHOPPING", "PERFORMANCE_MAX")
_HISTORY = dt.timedelta(days=29)


def customer(client: Client) -> Customer:
    def convert(row: Any) -> Customer:
        found = row.customer
        return Customer(found.descriptive_name, found.time_zone, found.currency_code, found.manager)

    return client.read(gaql.CUSTOMER, convert)[0]


def clients(client: Client) -> list[tuple[str, str]]:
    """The id and name of each account under a manager account."""
    return client.read(
        gaql.CLIENTS,
        lambda row: (str(row.customer_client.id), row.customer_client.descriptive_name),
    )


def read(client: Client) -> Account:
    read_at = dt.datetime.now(dt.UTC)
    campaigns = dict(client.read(gaql.CAMPAIGNS, _campaign))
    # Whatever is in a removed campaign, ad group or list keeps its own status.
    groups = client.read(gaql.AD_GROUPS, _ad_group)
    ad_groups = {resource: group for resource, group in groups if group.campaign in campaigns}
    lists = dict(client.read(gaql.LISTS, _list))
    owners = {*campaigns, *ad_groups, *lists}
    criteria = [
        *client.read(gaql.AD_GROUP_CRITERIA, _in_ad_group),
        *client.read(gaql.CAMPAIGN_NEGATIVES, _in_campaign),
        *client.read(gaql.LIST_MEMBERS, _in_list),
    ]
    criteria = [
        (each, negative) for each, negative in criteria if each.text and each.owner in owners
    ]
    attachments = client.read(gaql.ATTACHMENTS, _attachment)
    return Account(
        read_at=read_at,
        campaigns=campaigns,
        ad_groups=ad_groups,
        lists=lists,
        account_wide=set(client.read(gaql.ACCOUNT_WIDE_LISTS, _account_wide)) & set(lists),
        attachments=[each for each in attachments if each.campaign in campaigns],
        keywords=[each for each, negative in criteria if not negative],
        negatives=[each for each, negative in criteria if negative],
    )


def keywords_made_by_people(client: Client, since: dt.datetime) -> dict[str, dt.datetime]:
    """When each was last created other than through the API, as far back as Google tells."""
    zone = ZoneInfo(customer(client).timezone)
    now = dt.datetime.now(zone)
    start = max(since, now - _HISTORY).astimezone(zone)
    events = client.read(
        gaql.KEYWORDS_CREATED.format(start=start, end=now + dt.timedelta(days=1)),
        lambda row: (
            dt.datetime.fromisoformat(row.change_event.change_date_time).replace(tzinfo=zone),
            row.change_event.change_resource_name,
            enum_name(row.change_event, "client_type"),
        ),
    )
    return {resource: at for at, resource, tool in sorted(events) if tool != "GOOGLE_ADS_API"}


def _campaign(row: Any) -> tuple[str, Campaign]:
    channel = enum_name(row.campaign, "advertising_channel_type")
    return row.campaign.resource_name, Campaign(row.campaign.name, channel in _SEARCH_CHANNELS)


def _ad_group(row: Any) -> tuple[str, AdGroup]:
    group = row.ad_group
    standard = enum_name(group, "type_") == "SEARCH_STANDARD"
    return group.resource_name, AdGroup(group.name, group.campaign, standard)


def _list(row: Any) -> tuple[str, str]:
    return row.shared_set.resource_name, row.shared_set.name


def _attachment(row: Any) -> Attachment:
    found = row.campaign_shared_set
    return Attachment(found.resource_name, found.campaign, found.shared_set)


def _account_wide(row: Any) -> str:
    return str(row.customer_negative_criterion.negative_keyword_list.shared_set)


def _in_ad_group(row: Any) -> tuple[Criterion, bool]:
    found = row.ad_group_criterion
    return _criterion(found, found.ad_group), found.negative


def _in_campaign(row: Any) -> tuple[Criterion, bool]:
    return _criterion(row.campaign_criterion, row.campaign_criterion.campaign), True


def _in_list(row: Any) -> tuple[Criterion, bool]:
    return _criterion(row.shared_criterion, row.shared_criterion.shared_set), True


def _criterion(found: Any, owner: str) -> Criterion:
    match = Match.__members__.get(enum_name(found.keyword, "match_type"), Match.BROAD)
    return Criterion(found.resource_name, owner, normalise(found.keyword.text), match)

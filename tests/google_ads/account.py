"""The fake's ad account: rows by their GAQL field names, and Google's rules for changing them."""

import datetime as dt
import zlib
from collections import defaultdict
from itertools import count
from zoneinfo import ZoneInfo

CUSTOMER, MANAGER = "1234567890", "9876543210"
_CHANGEABLE = (
    "ad_group_criterion",
    "campaign_criterion",
    "shared_set",
    "shared_criterion",
    "campaign_shared_set",
)


class RefusedError(Exception):
    """Its arguments are the error code's family and name."""


class Account:
    def __init__(self):
        self.timezone, self.currency = "Europe/Berlin", "EUR"
        self.tables = defaultdict(dict)  # kind of resource -> resource name -> fields
        self.terms = []
        self.hidden_cost = defaultdict(float)
        self.refused = {}  # keyword text -> (family, code)
        self._ids = count(100)

    @property
    def now(self):
        return dt.datetime.now(ZoneInfo(self.timezone))

    def campaign(self, name, channel="SEARCH"):
        return self.named("campaign", name) or self._put(
            "campaign", next(self._ids), name=name, advertising_channel_type=channel
        )

    def ad_group(self, campaign, name, kind="SEARCH_STANDARD"):
        parent = self.campaign(campaign)
        return self.named("ad_group", name, campaign=parent) or self._put(
            "ad_group", next(self._ids), name=name, campaign=parent, type=kind
        )

    def term(self, text, campaign="Desks", ad_group="Oak", *, ago=1, status="NONE", **figures):
        """A day's figures. With no ad group, the campaign is Performance Max."""
        self.campaign(campaign, "SEARCH" if ad_group else "PERFORMANCE_MAX")
        if ad_group:
            self.ad_group(campaign, ad_group)
        term = {"text": text, "campaign": campaign, "ad_group": ad_group, "status": status}
        term |= {"day": self.now.date() - dt.timedelta(ago), "impressions": 10, "clicks": 2}
        self.terms.append(term | {"cost": 3.0, "conversions": 0.0} | figures)
        return self.terms[-1]

    def keyword(self, ad_group, text, match="EXACT", *, negative=False, by="GOOGLE_ADS_WEB_CLIENT"):
        made = self._criterion("ad_group_criterion", "ad_group", ad_group, text, match, negative)
        self._put(
            "change_event",
            next(self._ids),
            change_resource_name=made,
            change_date_time=f"{self.now:%Y-%m-%d %H:%M:%S.%f}",
            client_type=by,
            change_resource_type="AD_GROUP_CRITERION",
            resource_change_operation="CREATE",
        )
        return made

    def campaign_negative(self, campaign, text, match="EXACT", kind="KEYWORD"):
        owner = self.campaign(campaign)
        made = self._criterion("campaign_criterion", "campaign", owner, text, match, True)
        self.tables["campaign_criterion"][made]["type"] = kind
        return made

    def shared_list(self, name, members=(), campaigns=(), kind="NEGATIVE_KEYWORDS"):
        if self.named("shared_set", name):
            raise RefusedError("shared_set_error", "DUPLICATE_NAME")
        made = self._put("shared_set", next(self._ids), name=name, type=kind)
        for text in members:
            self.member(made, text, "PHRASE")
        for campaign in campaigns:
            self.attach(made, self.campaign(campaign))
        if kind == "ACCOUNT_LEVEL_NEGATIVE_KEYWORDS":
            fields = {"negative_keyword_list.shared_set": made}
            self._put("customer_negative_criterion", next(self._ids), **fields)
        return made

    def member(self, shared_list, text, match="EXACT"):
        return self._criterion("shared_criterion", "shared_set", shared_list, text, match, True)

    def attach(self, shared_list, campaign):
        key = f"{_number(campaign)}~{_number(shared_list)}"
        return self._put("campaign_shared_set", key, campaign=campaign, shared_set=shared_list)

    def remove(self, resource):
        kind = next((kind for kind in list(self.tables) if self._is_live(kind, resource)), None)
        if not kind:
            raise RefusedError("mutate_error", "RESOURCE_NOT_FOUND")
        if kind == "shared_set" and self.live("campaign_shared_set", shared_set=resource):
            raise RefusedError("shared_set_error", "SHARED_SET_IN_USE")
        if kind == "shared_criterion":
            del self.tables[kind][resource]
        else:
            self.tables[kind][resource]["status"] = "REMOVED"
        return resource

    def live(self, kind, **wanted):
        rows = (row for row in self.tables[kind].values() if row["status"] != "REMOVED")
        return [row for row in rows if wanted.items() <= row.items()]

    def named(self, kind, name, **wanted):
        return next((row["resource_name"] for row in self.live(kind, name=name, **wanted)), None)

    def texts(self, kind, **wanted):
        return sorted(row["keyword.text"] for row in self.live(kind, **wanted))

    def campaigns_with(self, list_name):
        attached = self.live("campaign_shared_set", shared_set=self.named("shared_set", list_name))
        return sorted(self.tables["campaign"][row["campaign"]]["name"] for row in attached)

    def snapshot(self):
        """All that an apply could change."""
        return {row["resource_name"]: dict(row) for kind in _CHANGEABLE for row in self.live(kind)}

    def perform(self, kind, operation, *, validate_only):
        """Creating what exists succeeds and returns it, which is the worst case for an undo."""
        if operation.WhichOneof("operation") == "remove":
            return "" if validate_only else self.remove(operation.remove)
        new = operation.create
        for parent in ("shared_set", "campaign", "ad_group"):
            if hasattr(new, parent) and not self._is_live(parent, getattr(new, parent)):
                raise RefusedError("mutate_error", "RESOURCE_NOT_FOUND")
        if kind.endswith("criterion") and new.keyword.text in self.refused:
            raise RefusedError(*self.refused[new.keyword.text])
        if validate_only:
            return ""
        if kind == "shared_set":
            return self.shared_list(new.name, kind=_enum(new, "type_"))
        if kind == "campaign_shared_set":
            return self.attach(new.shared_set, new.campaign)
        text, match = new.keyword.text, _enum(new.keyword, "match_type")
        if kind == "shared_criterion":
            return self.member(new.shared_set, text, match)
        return self.keyword(new.ad_group, text, match, negative=new.negative, by="GOOGLE_ADS_API")

    def rows(self, resource):
        """Every row that `FROM resource` can give, before its conditions."""
        if resource in ("search_term_view", "campaign_search_term_view"):
            return self._term_rows(resource)
        return [self._joined(resource, row) for row in self.tables[resource].values()]

    def spend_rows(self, start, end):
        for row in self.rows("campaign"):
            name = row["campaign.name"]
            terms = (
                t for t in self.terms if t["campaign"] == name and start <= str(t["day"]) <= end
            )
            cost = sum(term["cost"] for term in terms) + self.hidden_cost[name]
            yield row | {"segments.date": start, "metrics.cost_micros": round(cost * 1e6)}

    def _term_rows(self, view):
        channels = {
            c["name"]: c["advertising_channel_type"] for c in self.tables["campaign"].values()
        }
        for term in self.terms:
            if term["ad_group"] or view == "campaign_search_term_view":
                yield {
                    f"{view}.search_term": term["text"],
                    f"{view}.status": term["status"],
                    "segments.date": str(term["day"]),
                    "campaign.name": term["campaign"],
                    "campaign.advertising_channel_type": channels[term["campaign"]],
                    "ad_group.name": term["ad_group"],
                    "metrics.cost_micros": round(term["cost"] * 1e6),
                    **{f"metrics.{m}": term[m] for m in ("impressions", "clicks", "conversions")},
                }

    def _joined(self, kind, row):
        joined = {f"{kind}.{field}": value for field, value in row.items()}
        if kind == "campaign_shared_set":  # A manager account's list has no row of its own here.
            owner = self.tables["shared_set"].get(row["shared_set"], {"type": "NEGATIVE_KEYWORDS"})
            joined["shared_set.type"] = owner["type"]
        return joined

    def _is_live(self, kind, resource):
        return self.tables[kind].get(resource, {"status": "REMOVED"})["status"] != "REMOVED"

    def _criterion(self, kind, owner_field, owner, text, match, negative):
        # As at Google, the same keyword has the same id whenever it is made.
        key = f"{_number(owner)}~{zlib.crc32(f'{text}{match}{negative}'.encode())}"
        fields = {owner_field: owner, "keyword.text": text, "keyword.match_type": match}
        return self._put(kind, key, type="KEYWORD", negative=negative, **fields)

    def _put(self, kind, key, **fields):
        resource = f"customers/{CUSTOMER}/{kind}/{key}"
        self.tables[kind][resource] = {"resource_name": resource, "status": "ENABLED"} | fields
        return resource


def _number(resource):
    return resource.rpartition("/")[2]


def _enum(message, field):
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    return values[getattr(message, field)].name

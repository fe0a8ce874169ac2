"""Enough GAQL to answer AdScope. Every field and enum value must exist in the real messages."""

import re
from dataclasses import dataclass
from importlib import import_module

from adscope.sources.google_ads.client import PACKAGE

service = import_module(f"{PACKAGE}.services.types.google_ads_service")

_QUERY = re.compile(r"SELECT (.+?) FROM (\w+)(?: WHERE (.+?))?(?: ORDER BY \S+ DESC LIMIT \d+)?")
_CONDITION = re.compile(
    r"([\w.]+) (BETWEEN|IN|=|!=|>=|<=) ('[^']*' AND '[^']*'(?=$| AND )|\(.*?\)|'[^']*'|TRUE|FALSE)"
)
_TESTS = {
    "=": lambda value, given: value == given[0],
    "!=": lambda value, given: value != given[0],
    ">=": lambda value, given: value >= given[0],
    "<=": lambda value, given: value <= given[0],
    "IN": lambda value, given: value in given,
    "BETWEEN": lambda value, given: given[0] <= value <= given[1],
}


@dataclass
class Query:
    resource: str
    # Each selected field, with the names that lead to it in a row.
    fields: dict
    conditions: list

    def allows(self, row):
        return all(_TESTS[test](row[field], given) for field, test, given in self.conditions)

    def fill(self, message, row):
        """Only what was selected, as Google does."""
        for field, (*parents, name) in self.fields.items():
            target = message
            for parent in parents:
                target = getattr(target, parent)
            setattr(target, name, row[field])


def parse(text):
    """Raises KeyError or AssertionError for anything that Google's messages do not have."""
    selected, resource, where = _QUERY.fullmatch(" ".join(text.split())).groups()
    _descriptors(resource)
    found = _CONDITION.findall(where or "")
    assert " AND ".join(" ".join(parts) for parts in found) == (where or "")
    conditions = []
    for field, test, operand in found:
        given = re.findall("'(.*?)'", operand) or [operand == "TRUE"]
        if enum := _descriptors(field)[-1].enum_type:
            assert set(given) <= set(enum.values_by_name)
        conditions.append((field, test, given))
    fields = {field: [d.name for d in _descriptors(field)] for field in selected.split(", ")}
    return Query(resource, fields, conditions)


def _descriptors(path):
    message, found = service.GoogleAdsRow.pb().DESCRIPTOR, []
    for name in path.split("."):
        found.append(message.fields_by_name["type_" if name == "type" else name])
        message = found[-1].message_type
    return found

"""A change's steps as the API's operations."""

from typing import Any

from adscope.core.changes import Direction, Step, Thing

_OPERATIONS = {
    Thing.LIST: "shared_set_operation",
    Thing.NEGATIVE: "shared_criterion_operation",
    Thing.ATTACHMENT: "campaign_shared_set_operation",
    Thing.KEYWORD: "ad_group_criterion_operation",
}


def operation(step: Step, direction: Direction) -> dict[str, Any]:
    if direction is Direction.UNDO:
        return {_OPERATIONS[step.thing]: {"remove": step.resource}}
    keyword = {"text": step.text, "match_type": step.match and step.match.name}
    created = {
        Thing.LIST: {"name": step.text, "type_": "NEGATIVE_KEYWORDS"},
        Thing.NEGATIVE: {"shared_set": step.shared_list, "keyword": keyword},
        Thing.ATTACHMENT: {"campaign": step.parent, "shared_set": step.shared_list},
        Thing.KEYWORD: {"ad_group": step.parent, "keyword": keyword, "status": "ENABLED"},
    }
    return {_OPERATIONS[step.thing]: {"create": created[step.thing]}}

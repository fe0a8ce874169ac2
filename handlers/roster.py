"""Who is in a scope's channel, and what they may do there."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import IntEnum
from time import monotonic
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from adscope.core.settings import Settings

log = logging.getLogger(__name__)

FRESH_SECONDS = 60
PROFILE_SECONDS = 3600
# The schedule renews both in time, but not for a paused scope or a channel that it cannot read.
GRACE_SECONDS = 300
# Slack allows about 100 look-ups a minute. Anyone left over is checked at their first click.
PROFILES_PER_WARMING = 50


class Role(IntEnum):
    NONE = 0
    RATER = 1  # a guest or outsider whom the scope lets vote
    MEMBER = 2
    MANAGER = 3


@dataclass(frozen=True)
class Profile:
    name: str
    timezone: str
    is_admin: bool
    is_full_member: bool
    is_active: bool
    read_at: float


class Roster:
    """A cache of Slack's answers, so that a click can be judged without asking Slack."""

    def __init__(self, client: WebClient, team: str, enterprise: str | None) -> None:
        self._client = client
        self._team = team
        self._enterprise = enterprise or None
        self._members: dict[str, tuple[float, frozenset[str]]] = {}
        self._profiles: dict[str, Profile] = {}

    def known_role(self, settings: Settings, user: str) -> Role:
        """From the cache alone. NONE also means "not known, or not lately"."""
        read_at, members = self._members.get(settings.channel, (0, frozenset[str]()))
        recent = monotonic() - read_at < FRESH_SECONDS + GRACE_SECONDS
        if recent and user in members and not self._is_stale(user, PROFILE_SECONDS + GRACE_SECONDS):
            return _role(settings, user, self._profiles[user])
        return Role.NONE

    def role(self, settings: Settings, user: str) -> Role:
        """As of the last minute. A refusal is always checked afresh: they may have just joined."""
        channel = settings.channel
        if not channel or not (user in self.members(channel) or user in self.members(channel, 0)):
            return Role.NONE
        return _role(settings, user, self.profile(user))

    def members(self, channel: str, max_age: float = FRESH_SECONDS) -> frozenset[str]:
        cached = self._members.get(channel)
        if not cached or monotonic() - cached[0] >= max_age:
            pages = self._client.conversations_members(channel=channel, limit=1000)
            cached = monotonic(), frozenset(user for page in pages for user in page["members"])
            self._members[channel] = cached
        return cached[1]

    def profile(self, user: str, max_age: float = FRESH_SECONDS) -> Profile:
        if self._is_stale(user, max_age):
            found = self._look_up(user)
            enterprise = found.get("enterprise_user", {}).get("enterprise_id") or ""
            ours = found.get("team_id", self._team) == self._team or enterprise == self._enterprise
            guest = any(map(found.get, ("is_restricted", "is_ultra_restricted", "is_stranger")))
            self._profiles[user] = Profile(
                name=found.get("real_name") or found.get("name") or user,
                timezone=found.get("tz") or "UTC",
                is_admin=bool(found.get("is_admin") or found.get("is_owner")),
                is_full_member=ours and not guest,
                is_active=not found.get("deleted"),
                read_at=monotonic(),
            )
        return self._profiles[user]

    def warm(self, channel: str, max_age: float = FRESH_SECONDS) -> None:
        """Look up a channel's people before they click."""
        members = self.members(channel, max_age)
        wanted = [user for user in members if self._is_stale(user, PROFILE_SECONDS)]
        with ThreadPoolExecutor(10) as pool:
            list(pool.map(self._try_profile, wanted[:PROFILES_PER_WARMING]))

    def forget(self, channel: str) -> None:
        self._members.pop(channel, None)

    def _look_up(self, user: str) -> dict[str, Any]:
        try:
            return dict(self._client.users_info(user=user)["user"])
        except SlackApiError as error:
            # Slack may hide someone from another organisation, and would do so at every try.
            if error.response.get("error") in ("user_not_found", "user_not_visible"):
                return {"is_stranger": True}
            raise

    def _try_profile(self, user: str) -> None:
        try:
            self.profile(user)
        except SlackApiError as error:
            log.warning("Could not look up %s: %s", user, error.response.get("error"))

    def _is_stale(self, user: str, max_age: float) -> bool:
        return user not in self._profiles or monotonic() - self._profiles[user].read_at >= max_age


def _role(settings: Settings, user: str, profile: Profile) -> Role:
    if not profile.is_active:
        return Role.NONE
    if not profile.is_full_member:
        return Role.RATER if settings.outsiders else Role.NONE
    return Role.MANAGER if profile.is_admin or user in settings.managers else Role.MEMBER

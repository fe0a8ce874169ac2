"""What each of Google's errors means for the user, and whether trying again can help."""

from collections.abc import Sequence
from typing import NamedTuple

from adscope.core.errors import AdScopeError

_OPERATOR = "Whoever runs AdScope"
_SIGN_IN_AGAIN = (
    "Google no longer accepts AdScope's sign-in: it was revoked or has expired. "
    f"{_OPERATOR} must get a new refresh token and set GOOGLE_ADS_REFRESH_TOKEN."
)
_WRONG_CLIENT = (
    f"Google does not know AdScope's OAuth client. {_OPERATOR} must check "
    "GOOGLE_ADS_CLIENT_ID and GOOGLE_ADS_CLIENT_SECRET."
)
_NO_ACCESS = (
    "The Google user that AdScope signs in as has no access to this account. Give that user "
    "access in Google Ads. If it is reached through a manager account, link it again with "
    "`adscope link CUSTOMER_ID --manager MANAGER_ID`."
)
_TRY_LATER = "Google Ads is having trouble or cannot be reached. Try again in a few minutes."
_TOO_SLOW = "Google Ads did not answer in time. Try again in a few minutes."
_SLOW_DOWN = "Google Ads asked AdScope to slow down. Try again in a few minutes."
QUOTA = (
    "The day's Google Ads API quota is used up. Try again tomorrow, or ask Google for a higher "
    "access level."
)

# By Google's error code, the OAuth error or the gRPC status.
_TRANSIENT = {
    "RESOURCE_TEMPORARILY_EXHAUSTED": _SLOW_DOWN,
    "CONCURRENT_MODIFICATION": "Someone else was changing the account. Try again in a minute.",
    "TRANSIENT_ERROR": _TRY_LATER,
    "INTERNAL_ERROR": _TRY_LATER,
    "INTERNAL": _TRY_LATER,
    "UNAVAILABLE": _TRY_LATER,
    "DEADLINE_EXCEEDED": _TOO_SLOW,
}
_LASTING = {
    "invalid_grant": _SIGN_IN_AGAIN,
    "invalid_client": _WRONG_CLIENT,
    "unauthorized_client": _WRONG_CLIENT,
    "UNAUTHENTICATED": _SIGN_IN_AGAIN,
    "OAUTH_TOKEN_REVOKED": _SIGN_IN_AGAIN,
    "OAUTH_TOKEN_INVALID": _SIGN_IN_AGAIN,
    "OAUTH_TOKEN_EXPIRED": _SIGN_IN_AGAIN,
    "NOT_ADS_USER": _NO_ACCESS,
    "USER_PERMISSION_DENIED": _NO_ACCESS,
    "PERMISSION_DENIED": (
        f"Google refused access. {_OPERATOR} must check that the Google Ads API is enabled in "
        "the Cloud project, and that the refresh token was granted for Google Ads."
    ),
    "ACTION_NOT_PERMITTED": (
        "The Google user that AdScope signs in as may not change this account. Give that user "
        "Standard access in Google Ads."
    ),
    "CLOUD_PROJECT_NOT_APPROVED_FOR_PRODUCTION": (
        f"AdScope's Google Cloud project may use only test accounts. {_OPERATOR} must apply "
        "for Explorer access or higher."
    ),
    "CUSTOMER_NOT_FOUND": "Google Ads has no account with this customer id. Check the number.",
    "CUSTOMER_NOT_ENABLED": "The account is closed or not yet set up. Enable it in Google Ads.",
    "REQUESTED_METRICS_FOR_MANAGER": (
        "This is a manager account, which has no search terms. Link one of its client accounts "
        "with `adscope link CUSTOMER_ID --manager MANAGER_ID`."
    ),
    "RESOURCE_EXHAUSTED": QUOTA,
    "UNIMPLEMENTED": (
        f"Google has retired the API version that AdScope uses. {_OPERATOR} must upgrade it."
    ),
}
# After these, a write may have happened all the same.
_UNANSWERED = {"UNAVAILABLE", "DEADLINE_EXCEEDED", "INTERNAL", "UNKNOWN", "CANCELLED", "DATA_LOSS"}
_TOO_LARGE = {"REQUEST_TOO_LARGE", "TOO_MANY_MUTATE_OPERATIONS"}
_LONGEST_WAIT = 60


class Fault(NamedTuple):
    """One error as Google reports it."""

    code: str
    message: str = ""
    # The operation at fault, if it is not the whole request.
    operation: int | None = None
    retry_seconds: float = 0

    @property
    def transient(self) -> bool:
        if self.retry_seconds:
            return self.retry_seconds <= _LONGEST_WAIT
        return self.code in _TRANSIENT

    @property
    def is_duplicate(self) -> bool:
        return self.code in ("RESOURCE_ALREADY_EXISTS", "DUPLICATE_NAME")

    @property
    def sentence(self) -> str:
        if self.retry_seconds and self.transient:
            return _SLOW_DOWN
        known = _TRANSIENT.get(self.code) or _LASTING.get(self.code)
        return known or f"Google Ads refused: {self.message[:300].rstrip('.')} ({self.code})."


class GoogleAdsError(AdScopeError):
    def __init__(self, faults: Sequence[Fault], status: str = "", request_id: str = "") -> None:
        self.faults = faults
        self.code = faults[0].code
        self.transient = all(fault.transient for fault in faults)
        self.retry_seconds = max(fault.retry_seconds for fault in faults)
        self.unanswered = status in _UNANSWERED
        self.too_large = self.code in _TOO_LARGE
        reference = f" Google's request id: {request_id}." if request_id else ""
        super().__init__(faults[0].sentence + reference)

"""Fetching a file that someone gave to Slack, without the token going anywhere else."""

from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from adscope.core.errors import AdScopeError
from handlers.bot import TIMEOUT_SECONDS, Bot

_SLACK_DOMAINS = (".slack.com", ".slack-gov.com", ".slack-edge.com", ".slack-files.com")
_NO_PERMISSION = (
    "Slack sent its sign-in page in place of the file, so AdScope's Slack app lacks the "
    "`files:read` permission. Ask whoever runs AdScope to add it and reinstall the app."
)


def download(bot: Bot, file: Mapping[str, Any], limit: int) -> bytes:
    """At most `limit` bytes and one more, which shows that the file is too large."""
    if not (file.get("url_private_download") or file.get("url_private")):
        file = bot.client.files_info(file=file["id"])["file"]  # Slack sent only a stub.
    url = file.get("url_private_download") or file.get("url_private") or ""
    if not is_slack(url, bot.client.base_url):
        raise AdScopeError("That file is kept outside Slack. Upload the report itself.")

    class OnlyToSlack(HTTPRedirectHandler):
        def redirect_request(self, *details: Any) -> Request | None:
            trusted = is_slack(details[-1], bot.client.base_url)
            return super().redirect_request(*details) if trusted else None

    request = Request(url)
    request.add_unredirected_header("Authorization", f"Bearer {bot.client.token}")
    try:
        with build_opener(OnlyToSlack).open(request, timeout=TIMEOUT_SECONDS) as response:
            data: bytes = response.read(limit + 1)
            if response.length and len(data) <= limit:
                raise ConnectionError("the download was cut short")
            is_page = response.headers.get_content_type() == "text/html"
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError) and error.code in (302, 401, 403):
            raise AdScopeError(_NO_PERMISSION) from None
        raise AdScopeError("Slack did not hand over the file. Try the import again.") from None
    is_page = is_page or data[:100].lstrip().lower().startswith((b"<!doctype html", b"<html"))
    # If the sizes agree, it is the user's own file that is a web page.
    if is_page and len(data) != file.get("size"):
        raise AdScopeError(_NO_PERMISSION)
    return data


def is_slack(url: str, api_url: str) -> bool:
    """One of Slack's own hosts, or the one that SLACK_API_URL names."""
    parts, api = urlsplit(url), urlsplit(api_url)
    if (parts.scheme, parts.hostname) == (api.scheme, api.hostname):
        return True
    return parts.scheme == "https" and (parts.hostname or "").endswith(_SLACK_DOMAINS)

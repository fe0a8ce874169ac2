"""A connection to one Google Ads account: credentials, time limits, retries and errors."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from time import sleep
from typing import Any, TypeVar

from adscope.core.errors import AdScopeError
from adscope.sources.google_ads.errors import Fault, GoogleAdsError

T = TypeVar("T")

VERSION = "v26"
PACKAGE = f"google.ads.googleads.{VERSION}"
TIMEOUT_SECONDS = 60.0
REPORT_TIMEOUT_SECONDS = 300.0
# The pause before each further attempt.
BACKOFF_SECONDS: Sequence[float] = (1, 5)

_CREDENTIALS = ("GOOGLE_ADS_CLIENT_ID", "GOOGLE_ADS_CLIENT_SECRET", "GOOGLE_ADS_REFRESH_TOKEN")
_ENDPOINT = "googleads.googleapis.com"
_TOKEN_URL = "https://oauth2.googleapis.com/token"
_MISSING_EXTRA = (
    "The Google Ads client is not installed. Whoever runs AdScope must install it: "
    "`pip install -e '.[google-ads]'` in AdScope's folder."
)
_OAUTH_ERRORS = ("invalid_grant", "invalid_client", "unauthorized_client")


def pause(attempt: int, at_least: float = 0) -> bool:
    """Wait after a failed attempt, counted from 0. False if it was the last."""
    if attempt >= len(BACKOFF_SECONDS):
        return False
    sleep(max(BACKOFF_SECONDS[attempt], at_least))
    return True


def retrying(call: Callable[[], T]) -> T:
    """For calls that change nothing. What a failed attempt had read is dropped with it."""
    attempt = 0
    while True:
        try:
            return call()
        except GoogleAdsError as error:
            if not (error.transient and pause(attempt, error.retry_seconds)):
                raise
        attempt += 1


class Client:
    """`spend` hears how many operations of the daily quota each request is about to use."""

    def __init__(self, customer: str, manager: str | None, spend: Callable[[int], None]) -> None:
        try:
            from google.ads.googleads.client import GoogleAdsClient
            from google.oauth2.credentials import Credentials

            self.types = import_module(f"{PACKAGE}.services.types.google_ads_service")
        except ImportError:
            raise AdScopeError(_MISSING_EXTRA) from None
        if missing := [name for name in _CREDENTIALS if not _setting(name)]:
            raise AdScopeError(
                f"AdScope has no Google Ads credentials. Whoever runs it must set "
                f"{', '.join(missing)}; docs/google-ads.md says how to get them."
            )
        # It would log whole requests and answers, and repeat each error that we report.
        logging.getLogger("google.ads.googleads.client").setLevel(logging.CRITICAL)
        self.customer = customer
        self._spend = spend
        client_id, client_secret, refresh_token = map(_setting, _CREDENTIALS)
        self._credentials: Any = Credentials(  # type: ignore[no-untyped-call]
            None,
            refresh_token,
            client_id=client_id,
            client_secret=client_secret,
            token_uri=_setting("GOOGLE_ADS_TOKEN_URL") or _TOKEN_URL,
        )
        self._service = GoogleAdsClient(
            self._credentials,
            endpoint=_setting("GOOGLE_ADS_ENDPOINT") or _ENDPOINT,
            login_customer_id=manager,
            version=VERSION,
        ).get_service("GoogleAdsService")

    def close(self) -> None:
        self._service.transport.close()

    def read(self, query: str, convert: Callable[[Any], T]) -> list[T]:
        """A whole answer, with retries."""
        return retrying(lambda: list(map(convert, self.stream(query, TIMEOUT_SECONDS))))

    def stream(self, query: str, timeout: float | None = None) -> Iterator[Any]:
        """One attempt at a GAQL query. It may fail after yielding some rows."""
        from google.protobuf.empty_pb2 import Empty
        from google.protobuf.unknown_fields import UnknownFieldSet

        # Parsed whole, each batch takes about 80 MB, and the library holds on to several. So a
        # batch is left as bytes, and its rows (field 1) are parsed one at a time.
        request = self.types.SearchGoogleAdsStreamRequest
        search = self._service.transport.grpc_channel.unary_stream(
            f"/{PACKAGE}.services.GoogleAdsService/SearchStream",
            request.serialize,
            Empty.FromString,
        )
        parse = self.types.GoogleAdsRow.pb().FromString
        with self._request(operations=1):
            for batch in search(
                request(customer_id=self.customer, query=query),
                timeout=timeout or REPORT_TIMEOUT_SECONDS,
                metadata=[("x-goog-request-params", f"customer_id={self.customer}")],
            ):
                for field in UnknownFieldSet(batch):
                    if field.field_number == 1:
                        yield parse(field.data)

    def mutate(
        self, operations: Sequence[dict[str, Any]], *, validate_only: bool = False
    ) -> list[str | Fault]:
        """One attempt. For each operation, its fault or its resource name (empty if validating)."""
        request = self.types.MutateGoogleAdsRequest(
            customer_id=self.customer,
            mutate_operations=operations,
            partial_failure=True,
            validate_only=validate_only,
        )
        with self._request(len(operations)):
            response = self._service.mutate(request=request, timeout=TIMEOUT_SECONDS)
        results: list[str | Fault] = [""] * len(operations)
        for index, answer in enumerate(response.mutate_operation_responses):
            if which := answer.WhichOneof("response"):
                results[index] = getattr(answer, which).resource_name
        for detail in response.partial_failure_error.details:
            for fault in reversed(self._faults(detail.value)):
                if fault.operation is not None:
                    results[fault.operation] = fault
        unexplained = Fault("UNKNOWN", self._scrub(response.partial_failure_error.message))
        return results if validate_only else [result or unexplained for result in results]

    @contextmanager
    def _request(self, operations: int) -> Iterator[None]:
        import grpc
        from google.ads.googleads.errors import GoogleAdsException
        from google.api_core.exceptions import GoogleAPICallError

        self._sign_in()
        self._spend(operations)
        try:
            yield
        # The originals are dropped, so that no traceback shows a request.
        except GoogleAdsException as error:
            raise self._explain(error.error) from None
        except GoogleAPICallError as error:
            raise self._explain(error.response) from None
        except grpc.RpcError as error:
            raise self._explain(error) from None

    def _sign_in(self) -> None:
        """Left to gRPC, a revoked token would look like a passing outage."""
        from google.auth.exceptions import GoogleAuthError, RefreshError
        from google.auth.transport.requests import Request

        try:
            if not self._credentials.valid:
                self._credentials.refresh(partial(Request(), timeout=TIMEOUT_SECONDS))
        except GoogleAuthError as error:
            refused = isinstance(error, RefreshError) and not error.retryable
            code = _oauth_error(str(error)) or ("UNAUTHENTICATED" if refused else "UNAVAILABLE")
            raise GoogleAdsError([Fault(code)]) from None

    def _explain(self, call: Any) -> GoogleAdsError:
        status, details = call.code().name, call.details() or ""
        if code := _oauth_error(details):
            return GoogleAdsError([Fault(code)])
        trailers = dict(call.trailing_metadata() or ())
        faults = self._faults(trailers.get(f"{PACKAGE}.errors.googleadsfailure-bin", b""))
        faults = faults or [Fault(status, self._scrub(details))]
        return GoogleAdsError(faults, status, trailers.get("request-id", ""))

    def _faults(self, failure: bytes) -> list[Fault]:
        parse = import_module(f"{PACKAGE}.errors.types.errors").GoogleAdsFailure.pb().FromString
        faults = []
        for error in parse(failure).errors:
            family = error.error_code.WhichOneof("error_code")
            path = error.location.field_path_elements
            faults.append(
                Fault(
                    enum_name(error.error_code, family) if family else "UNKNOWN",
                    self._scrub(error.message),
                    path[0].index if path and path[0].HasField("index") else None,
                    error.details.quota_error_details.retry_delay.ToMilliseconds() / 1000,
                )
            )
        return faults

    def _scrub(self, text: str) -> str:
        """Google's words reach Slack and the database, so they must not echo a credential."""
        for secret in filter(None, [*map(_setting, _CREDENTIALS), self._credentials.token]):
            text = text.replace(secret, "[hidden]")
        return text


def enum_name(message: Any, field: str) -> str:
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    number = getattr(message, field)
    return str(values[number].name) if number in values else "UNKNOWN"


def _oauth_error(text: str) -> str | None:
    return next((code for code in _OAUTH_ERRORS if code in text), None)


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()

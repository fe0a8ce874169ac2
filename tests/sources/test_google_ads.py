"""The real client against the fake: every query, and every kind of error."""

import datetime as dt
import logging
import subprocess
import sys
from contextlib import closing

import pytest

from adscope.core.errors import AdScopeError
from adscope.sources.google_ads import account, client, errors, gaql, terms
from adscope.sources.google_ads.errors import GoogleAdsError
from tests.google_ads import gaql as parser
from tests.google_ads.account import CUSTOMER, MANAGER
from tests.google_ads.server import ACCESS_TOKEN, CREDENTIALS, Failure, fail, hang

QUERIES = {name: text for name, text in vars(gaql).items() if name.isupper() and name[0] != "_"}
SECRETS = [*CREDENTIALS.values(), ACCESS_TOKEN]


def connect(manager=None):
    return closing(client.Client(CUSTOMER, manager, lambda _: None))


def read_customer(manager=None):
    with connect(manager) as connection:
        return account.customer(connection)


@pytest.mark.parametrize("name", QUERIES)
def test_every_field_and_value_is_in_googles_descriptors(name):
    now = dt.datetime.now(dt.UTC)
    assert parser.parse(QUERIES[name].format(start=now, end=now)).fields


def test_the_check_would_notice_a_wrong_field():
    with pytest.raises(KeyError):
        parser.parse("SELECT metrics.converted_clicks FROM campaign")


def test_every_error_code_is_one_of_googles():
    import grpc

    families = Failure.pb()().errors.add().error_code.DESCRIPTOR.fields
    real = {name for family in families for name in family.enum_type.values_by_name}
    ours = {*errors._TRANSIENT, *errors._LASTING, *errors._TOO_LARGE} - {*client._OAUTH_ERRORS}
    assert ours <= real | {status.name for status in grpc.StatusCode}


def test_it_signs_in_once_and_names_the_manager(google):
    google.needs_manager = True
    with connect(MANAGER) as connection:
        assert account.customer(connection) == ("Oak & Co", "Europe/Berlin", "EUR", False)
        account.read(connection)
    assert google.sign_ins == 1
    assert {headers["login-customer-id"] for headers in google.headers} == {MANAGER}
    assert not any("developer-token" in headers for headers in google.headers)


@pytest.mark.parametrize(
    ("status", "family", "code", "advice"),
    [
        ("PERMISSION_DENIED", "authorization_error", "USER_PERMISSION_DENIED", "--manager"),
        ("PERMISSION_DENIED", "authorization_error", "ACTION_NOT_PERMITTED", "Standard access"),
        ("PERMISSION_DENIED", "authorization_error", "CUSTOMER_NOT_ENABLED", "Enable it"),
        (
            *("PERMISSION_DENIED", "authorization_error"),
            *("CLOUD_PROJECT_NOT_APPROVED_FOR_PRODUCTION", "Explorer access"),
        ),
        ("PERMISSION_DENIED", None, None, "API is enabled"),
        ("UNAUTHENTICATED", "authentication_error", "OAUTH_TOKEN_REVOKED", "new refresh token"),
        ("INVALID_ARGUMENT", "query_error", "REQUESTED_METRICS_FOR_MANAGER", "client accounts"),
        ("INVALID_ARGUMENT", "query_error", "BAD_FIELD_NAME", r"Refused \(BAD_FIELD_NAME\)"),
        ("RESOURCE_EXHAUSTED", "quota_error", "RESOURCE_EXHAUSTED", "tomorrow"),
        ("UNIMPLEMENTED", None, None, "upgrade"),
    ],
)
def test_a_lasting_error_says_what_to_do_and_is_not_retried(google, status, family, code, advice):
    google.on("customer", fail(status, family, code))
    with pytest.raises(GoogleAdsError, match=f"{advice}.*req-1"):
        read_customer()
    assert google.events == ["customer"]


@pytest.mark.parametrize(
    "fault",
    [
        fail("INTERNAL"),
        fail("UNAVAILABLE"),
        fail("INTERNAL", "internal_error", "INTERNAL_ERROR"),
        fail("INTERNAL", "internal_error", "TRANSIENT_ERROR"),
        fail("ABORTED", "database_error", "CONCURRENT_MODIFICATION"),
        fail("RESOURCE_EXHAUSTED", "quota_error", "RESOURCE_TEMPORARILY_EXHAUSTED"),
    ],
)
def test_a_passing_error_is_tried_three_times(google, fault):
    google.on("customer", fault, fault)
    assert read_customer().name == "Oak & Co"
    google.on("customer", fault, fault, fault)
    with pytest.raises(GoogleAdsError, match="Try again"):
        read_customer()
    assert len(google.events) == 6


def test_a_short_quota_delay_is_waited_for_and_a_long_one_is_not(google, monkeypatch):
    waits = []
    monkeypatch.setattr(client, "sleep", waits.append)
    exhausted = ("RESOURCE_EXHAUSTED", "quota_error", "RESOURCE_EXHAUSTED")
    google.on("customer", fail(*exhausted, retry_seconds=30), fail(*exhausted, retry_seconds=9000))
    with pytest.raises(GoogleAdsError, match="tomorrow"):
        read_customer()
    assert waits == [30]


def test_a_hang_ends(google, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.5)
    monkeypatch.setattr(client, "BACKOFF_SECONDS", ())
    google.on("customer", hang)
    with pytest.raises(GoogleAdsError, match="in time"):
        read_customer()


def test_a_stream_that_breaks_is_read_again_from_its_start(google):
    for number in range(5):
        google.account.term(f"desk {number}")
    google.batch_size = 2
    google.on("batch", None, fail("UNAVAILABLE"))
    today = google.account.now.date()
    with connect() as connection:
        rows = terms.read(connection, today - dt.timedelta(9), today, print)
    assert [row.query for row in rows] == [f"desk {number}" for number in range(5)]
    assert google.events.count("search_term_view") == 2


@pytest.mark.parametrize(
    ("answer", "advice"),
    [((400, "invalid_grant"), "REFRESH_TOKEN"), ((401, "invalid_client"), "CLIENT_SECRET")],
)
def test_a_refused_sign_in_is_not_taken_for_an_outage(google, answer, advice):
    google.token_answer = answer
    with pytest.raises(GoogleAdsError, match=advice):
        read_customer()
    assert (google.sign_ins, google.events) == (1, [])


def test_nor_is_one_that_grpc_reports(google):
    google.on("customer", fail("UNAVAILABLE", message="Getting metadata failed: invalid_grant"))
    with pytest.raises(GoogleAdsError, match="new refresh token"):
        read_customer()
    assert google.events == ["customer"]


def test_no_credential_reaches_a_log_or_a_message(google, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    read_customer()
    monkeypatch.setattr(logging.getLogger("google"), "propagate", True)
    read_customer()
    echo = fail("INVALID_ARGUMENT", "query_error", "QUERY_ERROR", message=" ".join(SECRETS))
    google.on("customer", echo)
    for google.token_answer in (None, (400, "invalid_request")):
        with pytest.raises(GoogleAdsError) as raised:
            read_customer()
        logging.getLogger(__name__).error("Failed", exc_info=raised.value)
    assert caplog.text.count("Traceback") == 2
    assert [secret for secret in SECRETS if secret in caplog.text] == []


def test_missing_credentials_are_named(google, monkeypatch):
    monkeypatch.setenv("GOOGLE_ADS_REFRESH_TOKEN", " ")
    with pytest.raises(AdScopeError, match="set GOOGLE_ADS_REFRESH_TOKEN;"):
        read_customer()


def test_a_missing_extra_says_how_to_install_it(google, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.ads.googleads.client", None)
    with pytest.raises(AdScopeError, match=r"pip install .*\[google-ads\]"):
        read_customer()


def test_the_bot_does_not_load_the_client_until_it_is_needed():
    check = "import sys, bot.run, bot.doctor; sys.exit('grpc' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0

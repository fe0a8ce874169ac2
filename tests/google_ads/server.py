"""The fake's two servers, gRPC over TLS and OAuth over HTTP, and the faults that they can show."""

import datetime as dt
import ipaddress
import json
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from itertools import islice
from urllib.parse import parse_qs

import grpc
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from adscope.sources.google_ads.client import PACKAGE
from tests.google_ads import gaql
from tests.google_ads.account import CUSTOMER, MANAGER, Account, RefusedError

CREDENTIALS = {
    "GOOGLE_ADS_CLIENT_ID": "made-up-client-id",
    "GOOGLE_ADS_CLIENT_SECRET": "made-up-client-secret",
    "GOOGLE_ADS_REFRESH_TOKEN": "made-up-refresh-token",
}
ACCESS_TOKEN = "made-up-access-token"
Failure = import_module(f"{PACKAGE}.errors.types.errors").GoogleAdsFailure
service = gaql.service


def fail(status, family=None, code=None, *, message="Refused.", retry_seconds=0, index=None):
    """A fault for `FakeGoogle.on`: end the call with a gRPC status, and perhaps Google's code."""

    def abort(context):
        trailers = [("request-id", "req-1")]
        if family:
            error = _error(family, code, message, index)
            delay = dt.timedelta(seconds=retry_seconds)
            error["details"] = {"quota_error_details": {"retry_delay": delay}}
            failure = Failure.serialize(Failure(errors=[error]))
            trailers.append((f"{PACKAGE}.errors.googleadsfailure-bin", failure))
        context.set_trailing_metadata(trailers)
        context.abort(grpc.StatusCode[status], message)

    return abort


def hang(context):
    """A fault: say nothing until the client gives up."""
    over = threading.Event()
    if context.add_callback(over.set):
        over.wait(60)
    context.abort(grpc.StatusCode.CANCELLED, "Gone.")


class FakeGoogle:
    """`env` points a client at it. `events` lists the moments at which `on` can bring a fault:

    the resource that a query reads; `batch`, after each batch of search terms; `validate`;
    `write`; and `written`, after a write is carried out and before it is answered.
    """

    def __init__(self, folder):
        self.account = Account()
        self.needs_manager = False
        self.token_answer = None  # (HTTP status, OAuth error), to refuse every sign-in
        self.sign_ins = 0
        self.events, self.headers, self.writes = [], [], []
        self.batch_size, self.most_operations = 10_000, 10_000
        self.answers = None  # A dict keeps each query's batches, for a benchmark.
        self._faults = defaultdict(list)
        self._roots = folder / "fake-google.pem"

    def on(self, event, *faults):
        """The event's next occurrences meet these in turn. None lets one pass."""
        self._faults[event] = list(faults)

    def __enter__(self):
        key, certificate = _certificate()
        self._roots.write_bytes(certificate)
        methods = {
            "SearchStream": grpc.unary_stream_rpc_method_handler(
                self._search, service.SearchGoogleAdsStreamRequest.pb().FromString
            ),
            "Mutate": grpc.unary_unary_rpc_method_handler(
                self._mutate, service.MutateGoogleAdsRequest.pb().FromString
            ),
        }
        name = f"{PACKAGE}.services.GoogleAdsService"
        handler = grpc.method_handlers_generic_handler(name, methods)
        self._grpc = grpc.server(ThreadPoolExecutor(8), [handler])
        tls = grpc.ssl_server_credentials([(key, certificate)])
        port = self._grpc.add_secure_port("127.0.0.1:0", tls)
        self._grpc.start()
        self._oauth = ThreadingHTTPServer(("127.0.0.1", 0), _TokenHandler)
        self._oauth.fake = self
        threading.Thread(target=self._oauth.serve_forever, args=(0.01,), daemon=True).start()
        self.env = CREDENTIALS | {
            "GOOGLE_ADS_ENDPOINT": f"127.0.0.1:{port}",
            "GOOGLE_ADS_TOKEN_URL": f"http://127.0.0.1:{self._oauth.server_port}/token",
            "GOOGLE_ADS_DAILY_OPERATIONS": "",
            "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH": str(self._roots),
            # A proxy must not take these calls off the machine.
            "no_proxy": "127.0.0.1",
            "no_grpc_proxy": "127.0.0.1",
        }
        return self

    def __exit__(self, *_):
        self._grpc.stop(0).wait()
        self._oauth.shutdown()
        self._oauth.server_close()

    def _reach(self, event, context):
        self.events.append(event)
        if self._faults[event] and (fault := self._faults[event].pop(0)):
            fault(context)

    def _admit(self, request, context):
        headers = dict(context.invocation_metadata())
        self.headers.append(headers)
        if headers.get("authorization") != f"Bearer {ACCESS_TOKEN}":
            fail("UNAUTHENTICATED", "authentication_error", "OAUTH_TOKEN_INVALID")(context)
        through = headers.get("login-customer-id") == MANAGER
        if request.customer_id != MANAGER and self.needs_manager and not through:
            fail("PERMISSION_DENIED", "authorization_error", "USER_PERMISSION_DENIED")(context)

    def _search(self, request, context):
        self._admit(request, context)
        query = gaql.parse(request.query)
        self._reach(query.resource, context)
        batches = self._batches(request.customer_id, query)
        if self.answers is not None:
            batches = self.answers[request.query] = self.answers.get(request.query) or list(batches)
        for batch in batches:
            yield batch
            if query.resource == "search_term_view":
                self._reach("batch", context)

    def _batches(self, customer, query):
        rows = filter(query.allows, self._rows(customer, query))
        while some := list(islice(rows, self.batch_size)):
            batch = service.SearchGoogleAdsStreamResponse.pb()(request_id="req-1")
            batch.field_mask.paths.extend(query.fields)
            for row in some:
                query.fill(batch.results.add(), row)
            yield batch.SerializeToString()

    def _rows(self, customer, query):
        account = self.account
        if query.resource == "customer":
            fields = {"descriptive_name": "Oak & Co", "manager": customer == MANAGER}
            fields |= {"time_zone": account.timezone, "currency_code": account.currency}
        elif query.resource == "customer_client":
            fields = {"id": int(CUSTOMER), "descriptive_name": "Oak & Co"}
            fields |= {"manager": False, "status": "ENABLED"}
        elif query.resource == "campaign" and "metrics.cost_micros" in query.fields:
            return account.spend_rows(*query.conditions[0][2])
        else:
            return account.rows(query.resource)
        return [{f"{query.resource}.{field}": value for field, value in fields.items()}]

    def _mutate(self, request, context):
        self._admit(request, context)
        assert request.partial_failure
        if len(request.mutate_operations) > self.most_operations:
            fail("INVALID_ARGUMENT", "database_error", "REQUEST_TOO_LARGE")(context)
        self._reach("validate" if request.validate_only else "write", context)
        response, errors = service.MutateGoogleAdsResponse.pb()(), []
        for index, wrapper in enumerate(request.mutate_operations):
            field = wrapper.WhichOneof("operation")
            kind, operation = field.removesuffix("_operation"), getattr(wrapper, field)
            result = response.mutate_operation_responses.add()
            try:
                made = self.account.perform(kind, operation, validate_only=request.validate_only)
            except RefusedError as refusal:
                errors.append(_error(*refusal.args, "It breaks a rule.", index))
                continue
            if not request.validate_only:
                getattr(result, f"{kind}_result").resource_name = made
                self.writes.append((operation.WhichOneof("operation"), made))
        if errors:
            response.partial_failure_error.code = 3
            response.partial_failure_error.details.add().Pack(Failure.pb(Failure(errors=errors)))
        if request.validate_only:
            del response.mutate_operation_responses[:]
        else:
            self._reach("written", context)
        return response.SerializeToString()


class _TokenHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        fake = self.server.fake
        fake.sign_ins += 1
        sent = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        status, error = fake.token_answer or (200, None)
        if sent["refresh_token"] != [CREDENTIALS["GOOGLE_ADS_REFRESH_TOKEN"]]:
            status, error = 400, "invalid_grant"
        # A refusal quotes the request, so that tests can see whether it is passed on.
        refusal = {"error": error, "error_description": repr(sent)}
        body = json.dumps(refusal if error else {"access_token": ACCESS_TOKEN, "expires_in": 3600})
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def _error(family, code, message, index):
    path = [] if index is None else [{"field_name": "mutate_operations", "index": index}]
    location = {"field_path_elements": path}
    return {"error_code": {family: code}, "message": message, "location": location}


@cache
def _certificate():
    """One for the process, because gRPC reads its trusted roots only once."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "fake Google Ads")])
    now, day = dt.datetime.now(dt.UTC), dt.timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(loopback, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return key.private_bytes(pem, *plain), certificate.public_bytes(pem)

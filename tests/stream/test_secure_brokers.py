"""TLS and SASL against a real broker's listeners."""

import base64
import json
import subprocess
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.cluster import Broker, Deployment
from tests.support.programs import free_port, require

pytestmark = pytest.mark.slow
USER, PASSWORD = "newsroom", "open-sesame"
_MODULES = {
    "plain": f'plain.PlainLoginModule required user_{USER}="{PASSWORD}"',
    "scram-sha-256": "scram.ScramLoginModule required",
    "scram-sha-512": "scram.ScramLoginModule required",
    "oauthbearer": 'oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker"',
}


def token():
    """Unsigned, which is what Kafka accepts when it has no identity provider."""
    parts = ({"alg": "none"}, {"sub": USER, "iat": int(time.time()) - 5, "exp": int(time.time()) + 3600})
    return "".join(base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") + "." for part in parts)


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    require("java", "Java 17 or later")
    folder = tmp_path_factory.mktemp("secure")
    request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [require("openssl", "openssl"), *request.split(), "-keyout", "key.pem", "-out", "cert.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    (folder / "both.pem").write_text((folder / "key.pem").read_text() + (folder / "cert.pem").read_text())
    ports = {name: free_port() for name in ("SSL", "SASL_SSL", "SASL_PLAINTEXT")}
    settings = [
        "listeners=" + ",".join(f"{name}://127.0.0.1:{port}" for name, port in ports.items()),
        "ssl.keystore.type=PEM",
        f"ssl.keystore.location={folder / 'both.pem'}",
        "ssl.truststore.type=PEM",
        f"ssl.truststore.location={folder / 'cert.pem'}",
        "listener.name.ssl.ssl.client.auth=required",
        f"sasl.enabled.mechanisms={','.join(_MODULES).upper()}",
        *(
            f"listener.name.{listener}.{mechanism}.sasl.jaas.config=org.apache.kafka.common.security.{module};"
            for listener in ("sasl_ssl", "sasl_plaintext")
            for mechanism, module in _MODULES.items()
        ),
    ]
    with Broker(folder, *settings, arguments=("--scram", f"{USER}:{PASSWORD}")) as broker:
        broker.listeners = {name: f"127.0.0.1:{port}" for name, port in ports.items()}
        yield broker


@pytest.fixture
def kafka(secure, tmp_path):
    with Deployment(secure, f"s{uuid.uuid4().hex[:8]}", tmp_path, SUMGATE_PARTITIONS="1") as deployment:
        (tmp_path / "kill.jsonl").write_text('{"id": "pulled", "status": "canceled"}')
        yield deployment


@pytest.fixture
def token_url():
    class Grant(BaseHTTPRequestHandler):
        def do_POST(self):
            form = self.rfile.read(int(self.headers["Content-Length"]))
            client = base64.b64decode(self.headers["Authorization"].split()[1]).decode()
            self.send_response(
                200 if (client, form) == (f"{USER}:{PASSWORD}", b"grant_type=client_credentials") else 401
            )
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"access_token": token(), "expires_in": 3600}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Grant) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/token"
        server.shutdown()


def signed_in(broker, mechanism, **changes):
    settings = {"SASL": mechanism, "USERNAME": USER, "PASSWORD": PASSWORD, "CA_FILE": broker.folder / "cert.pem"}
    address = changes.pop("address", broker.listeners["SASL_SSL"])
    return {"SUMGATE_BROKER": address} | {f"SUMGATE_BROKER_{k}": v for k, v in (settings | changes).items()}


def sends(kafka, settings):
    done = kafka.command("send", "kill.jsonl", **settings)
    assert PASSWORD not in done.stderr
    assert "Traceback" not in done.stderr
    assert kafka.count("articles") == (done.returncode == 0)
    return done


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"])
def test_a_worker_signs_in_over_tls(kafka, secure, mechanism, token_url):
    oauth = {"TOKEN_URL": token_url} if mechanism == "OAUTHBEARER" else {}
    kafka.send({"id": "pulled", "status": "canceled"})
    kafka.worker("intake", **signed_in(secure, mechanism, **oauth)).ready()
    assert kafka.wait("arrivals", 1, "pulled")


def test_a_client_certificate_is_enough(kafka, secure):
    files = {"CERT_FILE": secure.folder / "cert.pem", "KEY_FILE": secure.folder / "key.pem"}
    settings = signed_in(secure, "", address=secure.listeners["SSL"], USERNAME="", PASSWORD="", **files)
    assert sends(kafka, settings).returncode == 0


def test_a_token_can_come_from_a_file(kafka, secure, tmp_path):
    (tmp_path / "token").write_text(token() + "\n")
    settings = signed_in(secure, "OAUTHBEARER", USERNAME="", PASSWORD="", TOKEN_FILE=tmp_path / "token")
    assert sends(kafka, settings).returncode == 0


@pytest.mark.parametrize(
    ("changes", "cause"), [({"USERNAME": "stranger"}, "uthentication"), ({"CA_FILE": ""}, "certificate verify failed")]
)
def test_a_failed_sign_in_names_its_cause(kafka, secure, changes, cause):
    done = sends(kafka, signed_in(secure, "SCRAM-SHA-256", **changes))
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_password_goes_in_clear_only_when_asked(kafka, secure):
    clear = {"address": secure.listeners["SASL_PLAINTEXT"], "CA_FILE": ""}
    assert sends(kafka, signed_in(secure, "PLAIN", **clear)).returncode == 2
    assert sends(kafka, signed_in(secure, "PLAIN", **clear, TLS="false")).returncode == 0

"""Serving the application."""

import logging
import signal
import socket
from urllib.parse import urlencode

from flask import Flask
from waitress.server import create_server

from sumgate.agents.errors import BadSettings
from sumgate.review.access import is_loopback
from sumgate.review.app import MAX_REQUEST_BYTES
from sumgate.review.options import ReviewOptions

log = logging.getLogger(__name__)

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(app: Flask, options: ReviewOptions, host: str, port: int) -> None:
    """Print the address to open, then answer until interrupted."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadSettings(f"cannot listen on {host} port {port}: {error.strerror}; try --port or --host") from None
    # Waitress keeps no access log, so the token in a sign-in address reaches none.
    server = create_server(app, sockets=[listener], threads=8, max_request_body_size=2 * MAX_REQUEST_BYTES, ident="")
    # It warns whenever a request has to wait for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    if not is_loopback(host):
        log.warning("listening on %s without TLS: beyond this machine, put an HTTPS proxy in front", host)
    near = _EVERYWHERE.get(host, host)
    near = f"[{near}]" if ":" in near else near
    base = str(options.review_url or f"http://{near}:{listener.getsockname()[1]}/")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"{base}?{urlencode({'token': options.review_token.get_secret_value()})}", flush=True)
    server.run()

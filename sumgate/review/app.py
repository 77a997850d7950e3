"""The Flask application."""

import logging
import secrets
from collections.abc import Callable

from flask import Flask, g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from werkzeug.exceptions import BadRequest, BadRequestKeyError, HTTPException, ServiceUnavailable

from sumgate.adapters.store import Store
from sumgate.agents.errors import StopWork
from sumgate.review import marking, wording
from sumgate.review.access import MAX_NAME, Access
from sumgate.review.api import Api
from sumgate.review.decisions import MAX_NOTE, Decisions
from sumgate.review.options import ReviewOptions
from sumgate.review.pages import Pages
from sumgate.review.proof import fingerprint
from sumgate.review.spot_checks import SpotChecks
from sumgate.schemas.messages import DeskMessage

log = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 512 * 1024


def create_app(
    store: Store, send: Callable[[DeskMessage], None], options: ReviewOptions, *, folder: bool, host: str = "127.0.0.1"
) -> Flask:
    """`send` takes a message to the desk, which is a run's `folder` or else behind Kafka."""
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(wording.FILTERS, fingerprint=fingerprint)
    app.jinja_env.globals.update(marking=marking, standings=wording.STANDINGS, max_name=MAX_NAME, max_note=MAX_NOTE)
    Access(app, options, host)
    decisions = Decisions(store, send, options.review_wait, folder=folder)
    spot_checks = SpotChecks(store, options)
    app.register_blueprint(Pages(store, decisions, spot_checks).routes)
    app.register_blueprint(Api(store, decisions, spot_checks).routes)
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(ValidationError, lambda error: _explain(BadRequest(wording.problems(error))))
    app.register_error_handler(
        BadRequestKeyError, lambda error: _explain(BadRequest(f"{error.args[0]}: Field required"))
    )
    app.register_error_handler(StopWork, _unavailable)
    return app


def _unavailable(fault: StopWork) -> ResponseReturnValue:
    log.error("%s", fault)
    return _explain(ServiceUnavailable(f"Try again in a moment: {fault}. Reloading never repeats a decision."))


def _explain(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    if request.path.startswith(("/api/", "/metrics")):
        return {"outcome": "error", "message": error.description}, status
    if g.get("admitted"):
        # A form that is too big to read cannot be shown again.
        return render_template("error.html", error=error, form={} if status == 413 else request.form), status
    g.nonce = secrets.token_urlsafe(16)
    return render_template("sign_in.html", error=error), status

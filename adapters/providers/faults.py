"""What an API's error asks of us: wait, stop, or give up on one article."""

import json
import math
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import MAXYEAR
from email.utils import mktime_tz, parsedate_tz
from time import time
from typing import Literal, Self

Outcome = Literal["ok", "rate_limited", "unavailable", "timeout", "refused", "fatal"]

_ACCOUNT_CODES = re.compile(
    r"spend_limit_reached|insufficient_quota|billing_(error|hard_limit|not_active)|organization_on_hold|API_KEY_INVALID"
)
_ACCOUNT_WORDS = re.compile(
    r"\bcredits?\b|usage limit|spend(ing)? limit|billing|api[ _]key|organization (has been|is) disabled"
    r"|inference_geo_required|cmek_",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(
    r"too long|too large|context[ _](length|size|window|limit)|maximum number of tokens|max_model_len", re.IGNORECASE
)
_LONGEST_WAIT = 3600.0


@dataclass(frozen=True, slots=True)
class Response:
    """An HTTP response. Status 0 stands for none at all, with the cause as its content."""

    status: int
    content: bytes
    headers: Mapping[str, str] = field(default_factory=dict)
    timed_out: bool = False
    untrusted: bool = False
    """The server's TLS certificate did not pass."""

    @classmethod
    def unreachable(cls, error: Exception) -> Self:
        cause: BaseException = error
        while cause.__cause__ and not isinstance(cause, ssl.SSLCertVerificationError):
            cause = cause.__cause__
        words = f"no connection ({error.__cause__ or error})"
        return cls(0, words.encode(errors="replace"), untrusted=isinstance(cause, ssl.SSLCertVerificationError))

    @property
    def outcome(self) -> Outcome:
        if 200 <= self.status < 300:
            return "ok"
        if self.timed_out or self.status == 408:
            return "timeout"
        if self.status in (0, 409, 425) or self.status >= 500:
            return "unavailable"
        text = self.content[:4096].decode(errors="replace")
        if _ACCOUNT_CODES.search(text):
            return "fatal"
        if self.status == 429:
            # OpenAI's answer to a request that is bigger than a whole minute's allowance: it would never pass.
            return "refused" if "Request too large" in text else "rate_limited"
        # Only the opening words: further on, a server may be quoting an article about credit.
        if self.status in (400, 413, 422) and not _ACCOUNT_WORDS.search(self.message[:200]):
            return "refused"
        return "fatal"

    @property
    def too_long(self) -> bool:
        return self.status == 413 or bool(_TOO_LONG.search(self.message))

    @property
    def message(self) -> str:
        """The server's own words, on one printable line."""
        text = self.content[:16384].decode(errors="replace")
        try:
            body = json.loads(text)
            # Gemini wraps its error in a list, and Ollama's can be a bare string.
            error = (body[0] if isinstance(body, list) else body)["error"]
            text = str(error["message"] if isinstance(error, dict) else error)
        except (ValueError, LookupError, TypeError, RecursionError):
            pass
        line = "".join(filter(str.isprintable, " ".join(text.split())))
        return f"HTTP {self.status}: {line}" if self.status else line

    @property
    def retry_after(self) -> float | None:
        value = self.headers.get("retry-after", "")
        if (milliseconds := number(self.headers.get("retry-after-ms"))) is not None:
            seconds = milliseconds / 1000
        elif (stated := number(value)) is not None:
            seconds = stated
        elif (date := parsedate_tz(value)) and date[0] <= MAXYEAR:
            seconds = max(0.0, mktime_tz(date) - time())
        else:
            return None
        return min(seconds, _LONGEST_WAIT)


def number(header: str | None) -> float | None:
    try:
        value = float(header or "")
    except ValueError:
        return None
    return value if 0 <= value < math.inf else None

"""The connection to an API. Apart from `faults`, which is imported even when no API is used."""

from collections.abc import Mapping
from ssl import SSLContext
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2
from yarl import URL

from sumgate.adapters.providers.faults import Response

# The SDKs wrap only some of these. A status line that is not UTF-8 comes as the last.
BROKEN_WIRE = (httpx2.HTTPError, aiohttp.ClientError, OSError, UnicodeError)


class Wire:
    """Posts straight to one address with one set of headers, at a third of the CPU that an SDK's own `post` takes."""

    def __init__(self, url: httpx2.URL, headers: Mapping[str, str], connections: int, tls: SSLContext) -> None:
        self._url = URL(str(url), encoded=True)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=connections, keepalive_timeout=30, ssl=tls),
            headers=dict(headers),
            # The controller sets the deadline.
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def post(self, body: bytes) -> Response:
        payload = aiohttp.BytesPayload(body, content_type="application/json")
        try:
            async with self._session.post(self._url, data=payload, allow_redirects=False) as reply:
                return Response(reply.status, await reply.read(), reply.headers)
        except BROKEN_WIRE as error:
            return Response.unreachable(error)

    async def aclose(self) -> None:
        await self._session.close()


def may_be_proxied(url: httpx2.URL) -> bool:
    return bool(getproxies().keys() & {url.scheme, "all"}) and not proxy_bypass(url.netloc.decode())

"""What a broken connection raises. Apart from `faults`, which is imported even when no API is used."""

import aiohttp
import httpx2

# The SDKs wrap only some of these. A status line that is not UTF-8 comes as the last.
BROKEN_WIRE = (httpx2.HTTPError, aiohttp.ClientError, OSError, UnicodeError)

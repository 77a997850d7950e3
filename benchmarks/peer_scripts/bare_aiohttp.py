"""The bare script on the SDK's quicker HTTP client."""

import asyncio
from functools import partial

import anthropic

from benchmarks.peer_scripts.bare import judge
from benchmarks.peer_scripts.laps import serve

if __name__ == "__main__":
    asyncio.run(serve(partial(judge, anthropic.AsyncAnthropic(http_client=anthropic.DefaultAioHttpClient()))))

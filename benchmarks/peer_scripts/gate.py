"""sumgate's Python API, as a service would hold it."""

import asyncio

from benchmarks.peer_scripts.laps import serve
from sumgate import Gate


async def main() -> None:
    async with Gate() as gate:
        await serve(gate.judge_summary)


if __name__ == "__main__":
    asyncio.run(main())

"""sumgate's Python API as a plain function."""

import asyncio

from benchmarks.peer_scripts.laps import serve
from sumgate import judge_summary_async

if __name__ == "__main__":
    asyncio.run(serve(judge_summary_async))

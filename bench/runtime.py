"""A stand-in for Lambda's Runtime API, which feeds one process its events one at a time."""

import asyncio
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from tests.stack.processes import running
from tests.stack.standins import serving
from tests.stack.template import Json

from .measure import cpu_seconds, peak_mib


@dataclass
class Run:
    init_ms: float
    first_response_ms: float
    cold_cpu_ms: float
    warm_cpu_ms: float
    peak_mib: float


class RuntimeApi:
    def __init__(self) -> None:
        self.events: asyncio.Queue[str] = asyncio.Queue()
        self.responses: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue()
        self.first_poll = 0.0

    async def handle(self, request: web.BaseRequest) -> web.Response:
        if request.path.endswith("/invocation/next"):
            self.first_poll = self.first_poll or time.perf_counter()
            event = await self.events.get()
            headers = {
                "Lambda-Runtime-Aws-Request-Id": "bench",
                "Lambda-Runtime-Deadline-Ms": str(int(time.time() + 120) * 1000),
                "Lambda-Runtime-Invoked-Function-Arn": "arn:aws:lambda:us-east-1:000000000000:function:bench",
            }
            return web.json_response(text=event, headers=headers)
        self.responses.put_nowait((request.path, await request.read()))
        return web.Response(status=202)

    async def invoke(self, event: Json) -> None:
        self.events.put_nowait(json.dumps(event))
        path, body = await asyncio.wait_for(self.responses.get(), 30)
        reply = json.loads(body) or {}
        if path.endswith("/error") or reply.get("batchItemFailures") or reply.get("statusCode", 200) != 200:
            raise RuntimeError(f"the function failed: {reply}")


async def run(binary: Path, environment: Mapping[str, str], events: list[Json], log: Path) -> Run:
    """Starts a binary afresh. Its first event is the cold one, and the rest are warm."""
    api, (cold, *warm) = RuntimeApi(), events
    async with serving(api.handle) as url:
        runtime = {
            "AWS_LAMBDA_RUNTIME_API": url.removeprefix("http://"),
            "AWS_LAMBDA_FUNCTION_NAME": binary.name,
            "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "256",
            "AWS_LAMBDA_FUNCTION_VERSION": "$LATEST",
        }
        started = time.perf_counter()
        with running([binary], {**environment, **runtime}, log) as process:
            await api.invoke(cold)
            answered, cpu = time.perf_counter(), cpu_seconds(process.pid)
            for event in warm:
                await api.invoke(event)
            return Run(
                init_ms=(api.first_poll - started) * 1000,
                first_response_ms=(answered - started) * 1000,
                cold_cpu_ms=cpu * 1000,
                warm_cpu_ms=(cpu_seconds(process.pid) - cpu) * 1000 / len(warm),
                peak_mib=peak_mib(process.pid),
            )

"""Deploys template.yaml to ministack and runs the scenarios against the real binaries."""

import argparse
import asyncio
import sys
import time
import traceback
from pathlib import Path

from aiohttp import ClientSession

from . import standins, tenant
from .ministack import ministack
from .processes import aws_environment
from .scenarios import SCENARIOS, Scenario
from .stack import Stack
from .world import World


async def check(binaries: Path, scenarios: list[Scenario]) -> list[bool]:
    async with ministack() as endpoint, standins.providers() as providers, ClientSession() as http:
        stack = Stack(endpoint, binaries)
        table, key = stack.outputs["SettingsTable"], stack.outputs["SecretsKeyArn"]
        await tenant.provision(binaries, providers, table, key, aws_environment(endpoint))
        return [await passes(scenario, stack, providers, http) for scenario in scenarios]


async def passes(
    scenario: Scenario, stack: Stack, providers: standins.Providers, http: ClientSession
) -> bool:
    started = time.time()
    world = World(stack, providers.model, providers.meta, http, denials_end=started)
    try:
        await scenario(world)
        await world.settle()
        # A function can swallow a denial or a refusal and still get its reply out.
        denials = [line for name in stack.functions for line in stack.denials(name, world.denials_end)]
        assert not denials, "IAM denied a call"
        refusals = providers.take_refusals()
        assert not refusals, refusals
    except Exception:
        print(f"FAILED {scenario.__name__}\n{traceback.format_exc()}")
        print(f"Queues: {stack.backlog()}\nRefused by stand-ins: {providers.take_refusals()}")
        for function in stack.functions:
            for line in stack.log(function, started):
                if not line.startswith(("START ", "END ")):
                    print(f"  {function}: {line}")
        stack.purge()
        return False
    print(f"ok {scenario.__name__} ({time.time() - started:.1f} s)", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog=".ci/python -m tests.stack", description=__doc__)
    parser.add_argument("--binaries", type=Path, default=Path("target/debug"), metavar="DIR")
    parser.add_argument("filter", nargs="?", default="", help="run the scenarios whose names hold this")
    options = parser.parse_args()
    if not (options.binaries / "lastro").is_file():
        parser.error(f"{options.binaries} holds no binaries; run `cargo build`")
    scenarios = [scenario for scenario in SCENARIOS if options.filter in scenario.__name__]
    if not scenarios:
        parser.error(f"no scenario's name holds {options.filter}")
    results = asyncio.run(check(options.binaries.resolve(), scenarios))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())

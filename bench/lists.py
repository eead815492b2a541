"""Times the API's lists in a small tenant and in a large one, both filled through Meta's webhook."""

import asyncio
import os
import shutil
import sys
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.stack import local, standins, tenant
from tests.stack.api import Api
from tests.stack.processes import eventually
from tests.stack.template import Json
from tests.stack.tenant import TENANT, Message

from .measure import percentile, resident_mib, table

SMALL = 100
PAGE = 50
WARM_UP = 20
# Messages in one webhook, and webhooks that may wait for the router at once.
BATCH, BATCHES_AHEAD = 200, 3
# Every second contact is a Maria, so that even the small tenant has a full page of them.
FIRST_NAMES = ["Maria", "João", "Maria", "Ana", "Maria", "Pedro", "Maria", "Luíza"]
SURNAMES = ["Silva", "Santos", "Oliveira", "Souza", "Lima", "Costa", "Araújo"]
INBOX, CONTACTS = f"{TENANT}/conversations", f"{TENANT}/contacts"


@dataclass(frozen=True)
class Request:
    path: str
    query: dict[str, str | int]
    # The fewest items that a right answer has, so that an empty list cannot pass for a fast one.
    items: int = PAGE


async def report(binaries: Path, parent: Path, size: int, samples: int, fill_in: Path | None) -> str:
    async with standins.providers() as providers, AsyncExitStack() as servers:
        tenants = []
        for conversations in (SMALL, size):
            folder = Path(servers.enter_context(TemporaryDirectory(dir=parent)))
            with TemporaryDirectory(prefix="lastro-fill-", dir=fill_in or parent) as scratch:
                async with local.serve(binaries, Path(scratch)) as lastro:
                    requests = await fill(binaries, lastro, providers, conversations)
                shutil.move(Path(scratch, "data"), folder / "data")
            tenants.append((folder, requests))
        os.sync()
        hosts = [await servers.enter_async_context(local.serve(binaries, folder)) for folder, _ in tenants]
        for host in hosts:
            await host.api.sign_in()
        rows = []
        for name in tenants[0][1]:
            waits: list[list[float]] = [[], []]
            # In turns, so that noise falls on both sizes alike.
            for _ in range(WARM_UP + samples):
                for host, (_, requests), into in zip(hosts, tenants, waits, strict=True):
                    into.append(await timed(host.api, requests[name]))
            rows.append([name, *(f"{percentile(w[WARM_UP:], rank):.1f}" for rank in (50, 99) for w in waits)])
        stored = sum(file.stat().st_size for file in tenants[1][0].glob("data/**/*") if file.is_file())
        method = (
            f"{samples} requests of each kind, one at a time, for pages of {PAGE}. "
            f"With {size:,} conversations the data folder holds {stored / 1e6:,.0f} MB, "
            f"and the server {resident_mib(hosts[1].pid):.0f} MiB."
        )
    head = ["Request", *(f"p{rank} with {n:,}, ms" for rank in (50, 99) for n in (SMALL, size))]
    return f"{method}\n\n{table(head, rows)}"


async def timed(api: Api, request: Request) -> float:
    started = time.perf_counter()
    items = await api.items(request.path, limit=PAGE, **request.query)
    elapsed = (time.perf_counter() - started) * 1000
    standins.require(len(items) >= request.items, f"{request} gave {len(items)} items")
    return elapsed


async def fill(
    binaries: Path, lastro: local.Local, providers: standins.Providers, size: int
) -> dict[str, Request]:
    """With the agent off, every conversation is also one that needs a person, and one that was missed."""
    api = lastro.api
    await lastro.become_operator()
    await tenant.set_up(binaries, api, providers)
    await tenant.switch_agent(api, enabled=False)

    regular = Message("Bom dia!", name="Quitéria Valadares")
    await lastro.deliver(*(Message(f"Pergunta {n}", regular.phone, regular.name) for n in range(2 * PAGE)))
    await receive(lastro, size - 1)
    thread = f"{await tenant.conversation_path(api, regular)}/messages"

    inbox = await eventually(lambda: all_of(api, INBOX, size), f"{size} conversations")
    contacts = await eventually(lambda: all_of(api, CONTACTS, size), f"{size} contacts")
    me = (await api.get("/me"))["user"]["id"]
    ids = [item["id"] for page in inbox for item in page["items"]]
    # One in a hundred, and at least a page.
    for conversation in ids[:: min(100, size // PAGE)]:
        await api.call("PUT", f"{INBOX}/{conversation}/assignee", {"user": me})
    return {
        "Inbox, first page": Request(INBOX, {}),
        "Inbox, a page half way down": Request(INBOX, {"cursor": middle(inbox)}),
        "Inbox, needs a person": Request(INBOX, {"view": "needs_person"}),
        "Inbox, missed": Request(INBOX, {"view": "missed"}),
        "Inbox, mine": Request(INBOX, {"view": "mine"}),
        "Inbox, unread": Request(INBOX, {"unread": "true"}),
        "Contacts, first page": Request(CONTACTS, {}),
        "Contacts, a page half way down": Request(CONTACTS, {"cursor": middle(contacts)}),
        "Search, a common name": Request(CONTACTS, {"search": "mar"}),
        "Search, two common names": Request(CONTACTS, {"search": "maria silva"}, items=1),
        "Search, a rare name": Request(CONTACTS, {"search": "quiteria"}, items=1),
        "Search, a number": Request(CONTACTS, {"search": regular.phone}, items=1),
        "Thread": Request(thread, {}),
    }


async def receive(lastro: local.Local, contacts: int) -> None:
    """One message from each of this many new contacts, no faster than the router stores them."""
    ahead, started = deque[Message](), time.monotonic()
    for first in range(0, contacts, BATCH):
        numbers = range(first, min(first + BATCH, contacts))
        names = (f"{FIRST_NAMES[n % len(FIRST_NAMES)]} {SURNAMES[n % len(SURNAMES)]}" for n in numbers)
        batch = [Message("Quanto custa o bolo? E vocês entregam no centro?", name=name) for name in names]
        await lastro.deliver(*batch)
        ahead.append(batch[-1])
        if len(ahead) == BATCHES_AHEAD:
            await tenant.contact_of(lastro.api, ahead.popleft())
        if first and first % 5000 == 0:
            print(f"{first:,} of {contacts + 1:,} in {time.monotonic() - started:.0f} s", file=sys.stderr)
    await asyncio.gather(*(tenant.contact_of(lastro.api, message) for message in ahead))


async def all_of(api: Api, path: str, expected: int) -> list[Json]:
    """Every page of a list, or none unless it holds exactly what is expected, each record once."""
    found = [page async for page in pages(api, path)]
    ids = [item["id"] for page in found for item in page["items"]]
    return found if len(ids) == len(set(ids)) == expected else []


async def pages(api: Api, path: str) -> AsyncIterator[Json]:
    cursor = ""
    while cursor is not None:
        page = await api.get(path, limit=PAGE, cursor=cursor)
        cursor = page["next_cursor"]
        yield page


def middle(found: list[Json]) -> str:
    return str(found[len(found) // 2 - 1]["next_cursor"])

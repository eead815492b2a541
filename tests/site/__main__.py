"""Checks infra/site.yaml against `lastro serve`, and weighs the script of the first pages."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.stack import local, standins, tenant
from tests.stack.processes import binaries_parser

from . import cloudfront, weight


async def check(binaries: Path, folder: Path) -> None:
    async with standins.providers() as providers, local.serve(binaries, folder) as lastro:
        await cloudfront.check_paths(lastro.api)
        await cloudfront.check_headers(lastro.api)
        # A tenant that has answered someone, so that Home has charts to draw.
        await lastro.become_operator()
        await tenant.set_up(binaries, lastro.api, providers)
        providers.model.unscripted, message = tenant.PRICE_REPLY, tenant.Message("Quanto custa o bolo?")
        await lastro.deliver(message)
        await providers.meta.reply_to(message.phone)
        await weight.check(lastro.api)


if __name__ == "__main__":
    options = binaries_parser("tests.site", __doc__).parse_args()
    with TemporaryDirectory(prefix="lastro-site-") as folder:
        asyncio.run(check(options.binaries, Path(folder)))

"""The script that a browser with an empty cache downloads for a first page."""

import shutil
from urllib.parse import urlsplit

from playwright.async_api import Browser, Request, async_playwright

from tests.stack.api import COOKIE, Api
from tests.stack.processes import LOOPBACK
from tests.stack.tenant import SLUG

LIMIT_BYTES = 250_000


async def check(api: Api) -> None:
    chromium = shutil.which("chromium")
    assert chromium, "install Chromium, as `.ci/run` does"
    async with async_playwright() as playwright:
        # Chromium's own background requests get nowhere.
        offline = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"
        browser = await playwright.chromium.launch(executable_path=chromium, args=[offline])
        pages = {
            "Sign-in": await scripts(browser, api.url, "", lands_on="/sign-in"),
            "Home": await scripts(browser, api.url, api.session, lands_on=f"/t/{SLUG}", opens=f"/t/{SLUG}"),
        }
    for name, sizes in pages.items():
        print(f"{name} loads {sum(sizes.values()) / 1000:.1f} KB of compressed script in {len(sizes)} files")
    for name, sizes in pages.items():
        largest = sorted(sizes.items(), key=lambda item: -item[1])[:8]
        assert 0 < sum(sizes.values()) < LIMIT_BYTES, f"{name} must load under {LIMIT_BYTES} bytes: {largest}"


async def scripts(
    browser: Browser, url: str, session: str, lands_on: str, opens: str = "/"
) -> dict[str, int]:
    """Bytes on the wire by path, until the network is idle: what a page loads lazily counts too."""
    context = await browser.new_context()
    if session:
        await context.add_cookies([{"name": COOKIE, "value": session, "url": url}])
    page, requests = await context.new_page(), list[Request]()
    page.on("request", lambda request: requests.append(request))
    await page.goto(url + opens)
    await page.get_by_role("heading", level=1).first.wait_for()
    # "networkidle" fires once, and a busy machine can reach it between two lazy imports.
    seen = None
    while seen != (seen := [request for request in requests if urlsplit(request.url).path.endswith(".js")]):
        await page.wait_for_timeout(2000)
    assert urlsplit(page.url).path.rstrip("/") == lands_on, f"{opens} led to {page.url}"
    return {urlsplit(request.url).path: (await request.sizes())["responseBodySize"] for request in seen}

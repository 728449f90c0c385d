"""One server and one browser for the whole run, and a fresh browser profile for each test."""

import os
import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from server.serving import serving
from server.table import Table

from rollwright.server import create_app

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def url():
    with serving(create_app()) as address:
        yield address


@pytest.fixture(scope="session")
def client(url):
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as connected:
        yield connected


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("ROLLWRIGHT_REQUIRE_BROWSER") else pytest.skip
        give_up("The playground's tests need Chromium on PATH (on Debian: apt install chromium).")
    expect.set_options(timeout=15_000)  # a busy machine is not a failure
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def new_table(browser, url):
    """Every test also fails on a script error, a breach of the page's policy, or a request to another host."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def note_stranger(request):
        if not request.url.startswith(url):
            faults.append(f"asked for {request.url}")

    def make(**options):
        context = browser.new_context(**{"locale": "en-US", "reduced_motion": "reduce", **options})
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", note_breach)
        context.on("request", note_stranger)
        return Table(context.new_page(), url)

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def table(new_table):
    return new_table()

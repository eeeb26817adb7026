"""The report in a real browser."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from support import output, skip_for_want_of, until

pytestmark = pytest.mark.xdist_group("browser")

NAME = "</script><img src=x onerror=document.title=1>"
COMMENT = "<b>mine</b> <!-- $style"
GAMES = f"""[White "{NAME}"]\n[Black "Anna"]\n
1. e4 {{{COMMENT}}} e5 {{[%clk 0:03:00]}} 2. Bc4 Nc6 3. Qh5 Nf6 {{[%clk 0:00:04]}} 4. Qxf7# 1-0\n
[White "Anna"]\n[Black "{"Long" * 30}"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n
[White "Anna"]\n\n*
"""
QUIET = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    output("analyse", "-", "--nodes", 2000, "--player", "Anna", "--report", path, stdin=GAMES)
    return path


@pytest.fixture(scope="module")
def browser():
    programs = map(shutil.which, ("google-chrome", "chromium", "chromium-browser"))
    program, driver = next(filter(None, programs), None), shutil.which("chromedriver")
    if not program or not driver:
        skip_for_want_of("Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in QUIET.split() + ["no-sandbox"] * is_root:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


class Page:
    def __init__(self, browser, report, place, width=1200, scheme="light"):
        self.browser = browser
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        browser.get("about:blank")
        browser.get(report.as_uri() + place)

    def __getitem__(self, selector):
        return self.browser.find_element("css selector", selector)

    def value(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def click(self, selector, offset):
        actions = webdriver.ActionChains(self.browser, duration=0)
        actions.move_to_element_with_offset(self[selector], offset, 0).click().perform()

    def man_at(self, x, y):
        return self.value(f"""document.querySelector('#men use[x="{x}"][y="{y}"]')?.getAttribute("href")""")

    @property
    def heading(self):
        return self["#note h3 span"].text


@pytest.fixture
def opened(browser, report):
    yield lambda *words, **options: Page(browser, report, *words, **options)
    assert browser.get_log("browser") == []  # no error, and nothing that the page's policy refused


def test_keys_clicks_and_the_graph_step_through_the_game(opened):
    page = opened("#game-1")
    assert page.man_at(300, 100) == "#man-P"  # e2, seen from Anna's side
    page.press(Keys.RIGHT, "f")
    assert page.heading == "1. e4 · Known opening move" and page.man_at(400, 400) == "#man-P"
    page.click("#board", 100)
    assert page.heading.startswith("1…e5") and page["#upper"].text.endswith("3:00")
    page.click("#graph", page["#graph"].size["width"] // 2 - 3)
    assert page.heading.startswith("4. Qxf7#")
    page["#back"].click()
    assert page.heading == "3…Nf6?? · Blunder" and "Allows mate in 1" in page["#note"].text
    page["#moves button"].click()
    assert page["#moves [aria-current]"].text.startswith("e4")


def test_a_mistake_has_arrows_and_lines_to_step_into(opened):
    page = opened("#game-2")
    page.press("p")
    assert page.heading == "2. g4?? · Blunder"
    assert page.value("[...document.querySelectorAll('#men .arrow')].map((a) => a.classList[1])") == ["best", "refutation"]  # fmt: skip
    page["#refutation button"].click()
    assert page.man_at(700, 400) == "#man-q" and page["#men .check"].get_attribute("x") == "400"
    page.press(Keys.LEFT)
    assert page.man_at(700, 400) is None and page.man_at(600, 400) == "#man-P"


def test_names_and_comments_stay_text_and_nothing_is_fetched(opened):
    page = opened("#game-1-1")
    assert page["#title"].text.startswith(NAME) and page["#note .own"].text == COMMENT
    assert page.value("[document.images.length, performance.getEntriesByType('resource').length]") == [0, 0]


def test_the_overview_shows_where_the_player_loses_points_and_leads_to_the_games(opened):
    page = opened("")
    for words in ("Where Anna loses points", "By phase", "Under 15 seconds", "Bishop's Opening, as Black"):
        assert words in page["#overview"].text
    page["#games li:last-child a"].click()
    until(page["#game"].is_displayed)
    assert page["#note h3"].text == "The start" and not page["#next-error"].is_enabled()


@pytest.mark.parametrize("place", ["", "#game-2-3"])
def test_it_fits_a_phone_and_follows_the_dark(opened, place):
    page = opened(place, width=340, scheme="dark")
    assert page.value("document.documentElement.scrollWidth") <= 340
    assert page.value("getComputedStyle(document.body).backgroundColor") == "rgb(23, 22, 20)"
    assert not place or page["#board"].size["width"] > 280

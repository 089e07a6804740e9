"""The web page, in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import chiasm

ENGLISH, GERMAN = "My sister turns the radio on.", "Meine Schwester macht das Radio an."
MARKUP = '<img src="x" onerror="document.title=1"><b>bold</b>'

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    if path is None:
        (pytest.fail if os.environ.get("CHIASM_REQUIRE_BROWSER") else pytest.skip)("needs chromium")
    with sync_playwright() as playwright:
        # Chromium's sandbox does not run as root.
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def visit(browser):
    """Opens a server's page, and checks afterwards that it ran cleanly and asked nobody else."""
    page, asked, faults, addresses = browser.new_page(), [], [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))

    def open_page(client, path="/"):
        addresses.append(str(client.base_url.join("/")))
        page.goto(str(client.base_url.join(path)))
        return page

    yield open_page
    page.close()
    assert faults == []
    assert all(url.startswith(tuple(addresses)) for url in asked)


def test_translate_inspect_teach_and_translate_again(visit, client, translator):
    page = visit(client)
    source, translation = page.get_by_label("Source", exact=True), page.locator("#translation")
    source.fill(ENGLISH)
    expect(translation).to_have_text(GERMAN)

    source.fill("My sister turns the gramophone on.")
    expect(translation.locator(".unknown")).to_have_text("gramophone")
    translation.get_by_text("Schwester").hover()
    expect(page.locator("#inspector .linked")).to_have_text("sister")
    expect(page.locator("#inspector .rule")).to_contain_text("Schwester")
    expect(page.locator("#inspector dd").last).to_contain_text("sister")
    expect(page.locator("#inspector")).to_contain_text("Training sentence")

    page.get_by_label("Your translation").fill("Meine Schwester macht das Grammophon an.")
    page.get_by_role("button", name="Teach").click()
    expect(translation.locator("[data-origin=taught]")).to_contain_text("Grammophon")
    source.fill("My brother turns the gramophone off.")
    expect(translation).to_contain_text("Bruder")
    translation.get_by_text("Grammophon").hover()
    expect(page.locator("#inspector")).to_contain_text("From your corrections")

    page.get_by_role("button", name="Undo").click()
    expect(translation.locator(".unknown")).to_have_text("gramophone")
    assert translator.learned() == []


def test_by_keyboard_on_a_narrow_screen(visit, client, translator):
    page = visit(client)
    page.set_viewport_size({"width": 360, "height": 700})
    sentence = "The teacher turns the old radio off."
    page.keyboard.type(f"{ENGLISH} {sentence}")
    expect(page.locator(".sentence").last).to_have_text(translator.translate(sentence).text)
    for key in ("Tab", "Tab", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#inspector .linked")).to_have_text("teacher")
    second = translator.nbest(sentence, 5)[1].text
    expect(page.locator("#alternatives button").nth(1)).to_have_text(second)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sentence").last).to_have_text(second)
    page.get_by_label("Your translation").press("Control+Enter")
    expect(page.locator("#corrections li")).to_have_count(1)
    assert [(c.source, c.target) for c in translator.learned()] == [(sentence, second)]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_markup_shows_as_text(visit, start, write, tmp_path, demo_pairs):
    pairs = [("Press the button.", f"Drücken {MARKUP}"), *demo_pairs[:300]]
    memory = write("memory.tsv", "en\tde\n" + "".join(f"{s}\t{t}\n" for s, t in pairs))
    page = visit(start(chiasm.train(memory, tmp_path / "model", tune=False)))
    page.fill("#source", "Press the button.")
    expect(page.locator("[data-origin=memory]")).to_have_text(f"Drücken {MARKUP}")
    page.fill("#source", f"My sister {MARKUP}")
    expect(page.locator("#translation")).to_contain_text("Schwester")
    expect(page.locator("#translation")).to_contain_text("<img src=")
    page.fill("#correction", f"Meine Schwester {MARKUP}")
    page.get_by_role("button", name="Teach").click()
    expect(page.locator("#corrections")).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0
    assert page.title() == "chiasm"


def test_a_key_and_right_to_left_text(visit, start, translator):
    translator.learn("Good morning.", "صباح الخير.")
    page = visit(start(translator, key="sesame"))
    page.get_by_label("API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("wrong")
    page.get_by_label("API key").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_label("API key")).to_be_hidden()
    page.fill("#source", "Good morning.")
    expect(page.locator(".sentence")).to_have_attribute("dir", "rtl")


def test_the_api_page_lists_the_routes(visit, client):
    page = visit(client, "/docs")
    expect(page.get_by_role("heading", name="POST /translate")).to_be_visible()
    expect(page.locator("main")).to_contain_text("markUnknown")

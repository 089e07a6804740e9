"""The web page, in a real browser."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import chiasm
from chiasm.server.catalog import Catalog
from chiasm.server.listening import warm_up_all

ENGLISH, GERMAN = "My sister turns the radio on.", "Meine Schwester macht das Radio an."
DOG, TEACHER = "The dog sleeps.", "The teacher turns the old radio off."
PHONE = {"width": 375, "height": 667}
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
def start(start):
    """Warms up as `chiasm serve` does, since compiling outlasts the browser's patience."""

    def start_warm(*translators, **options):
        warm_up_all(Catalog([("model", each) for each in translators]))
        return start(*translators, **options)

    return start_warm


@pytest.fixture
def visit(browser):
    """Opens a server's page, and checks afterwards that it ran cleanly and asked nobody else."""
    page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
    asked, faults, addresses = [], [], []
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
    assert all(url.removeprefix("blob:").startswith(tuple(addresses)) for url in asked)


def enter(page, text, count=1):
    """Replace the source, and wait for its `count` sentences."""
    page.fill("#source", text)
    return settled(page, count)


def settled(page, count):
    expect(page.locator("#translation")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".sentence")).to_have_count(count)
    return page.locator(".sentence")


def open_sentence(page, place):
    page.locator(".sentence").nth(place).locator(".word").first.click()


def copied(page):
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copied")).to_have_text("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


def teach(page, text):
    page.fill("#correction", text)
    page.get_by_role("button", name="Teach").click()


def pairs_of(translator):
    return [(c.source, c.target) for c in translator.learned()]


def held(page, pattern):
    """Hold back the next request that matches, and return a function that lets it go."""
    routes = []
    page.route(pattern, lambda route: routes.append(route), times=1)

    def release():
        while not routes:
            page.wait_for_timeout(20)
        with page.expect_response(pattern):
            routes[0].continue_()

    return release


def go_down(page):
    page.route("**/*", lambda route: route.abort())


def test_translate_inspect_teach_and_translate_again(visit, client, translator):
    page = visit(client)
    sentence = enter(page, ENGLISH)
    expect(sentence).to_have_text(GERMAN)

    enter(page, "My sister turns the gramophone on.")
    expect(sentence.locator(".unknown")).to_have_text("gramophone")
    sentence.get_by_text("Schwester").hover()
    expect(page.locator("#inspector .linked")).to_have_text("sister")
    expect(page.locator("#inspector .rule")).to_contain_text("Schwester")
    expect(page.locator("#inspector dd").last).to_contain_text("sister")
    expect(page.locator("#inspector")).to_contain_text("Training sentence")

    teach(page, "Meine Schwester macht das Grammophon an.")
    expect(page.locator("[data-label=taught]")).to_contain_text("Grammophon")
    expect(enter(page, "My brother turns the gramophone off.")).to_contain_text("Bruder")
    sentence.get_by_text("Grammophon").hover()
    expect(page.locator("#inspector")).to_contain_text("From your corrections")

    page.get_by_role("button", name="Undo").click()
    expect(sentence.locator(".unknown")).to_have_text("gramophone")
    assert translator.learned() == []


def test_confidence_and_the_fuzzy_match_stand_beside_a_sentence(visit, client, translator):
    translator.learn("My sister turns the old radio on today.", "Heute macht sie es an.")
    source = "My brother turns the old radio on today."
    result, page = translator.translate(source), visit(client)
    confidence = f"{int(100 * result.confidence)}%"
    expect(enter(page, source)).to_have_attribute("data-label", confidence)
    expect(page.locator("#facts")).to_contain_text(confidence)
    expect(page.locator("#match h3")).to_contain_text(f"{int(100 * result.match.similarity)}%")
    expect(page.locator("#match mark")).to_have_text("sister")
    page.locator("#match button").click()
    expect(page.locator("#correction")).to_have_value("Heute macht sie es an.")


def test_the_translation_has_the_shape_of_the_source(visit, client, translator):
    shape = "  {0} {1}\n\n{0}\n\t{1} {1}\n"
    page = visit(client)
    sentences = enter(page, shape.format(ENGLISH, DOG), 5)
    assert copied(page) == shape.format(GERMAN, translator.translate(DOG).text)
    open_sentence(page, 4)
    first, second, third = (
        sentences.nth(i).locator(".word").first.bounding_box() for i in range(3)
    )
    assert first["y"] == second["y"] < third["y"] - 2 * third["height"]


def test_a_pick_changes_one_sentence_and_stays(visit, client, translator):
    best, second = (result.text for result in translator.nbest(TEACHER, 5)[:2])
    page = visit(client)
    enter(page, f"{TEACHER} {TEACHER}", 2)
    open_sentence(page, 1)
    page.locator("#alternatives").get_by_text(second, exact=True).click()
    assert copied(page) == f"{best} {second}"

    page.locator("#source").press("Control+End")
    page.keyboard.insert_text(f" {ENGLISH}")
    expect(settled(page, 3)).to_have_text([best, second, GERMAN])
    page.locator("#source").press("Control+Home")
    page.keyboard.insert_text(f"{TEACHER} ")
    expect(settled(page, 4)).to_have_text([best, best, second, GERMAN])
    page.locator("#source").evaluate(
        "(box, n) => box.setSelectionRange(0, n)", 2 * len(TEACHER) + 2
    )
    page.keyboard.press("Delete")
    expect(settled(page, 2)).to_have_text([second, GERMAN])


def test_a_double_click_undoes_one_correction_which_can_be_restored(visit, client, translator):
    pairs = [("One.", "Eins."), ("Two.", "Zwei."), ("Three.", "Drei.")]
    for pair in pairs:
        translator.learn(*pair)
    page = visit(client)
    row = page.locator("#corrections li").nth(1)
    row.get_by_role("button").dblclick(delay=150)
    expect(row.get_by_role("status")).to_have_text(re.compile("Undone.*Two.*Zwei"))
    assert pairs_of(translator) == [pairs[0], pairs[2]]
    row.get_by_role("button", name="Restore").click()
    expect(row.get_by_role("status")).to_contain_text("Restored")
    assert sorted(pairs_of(translator)) == sorted(pairs)
    expect(page.locator("#corrections li")).to_have_count(3)


def test_undo_spares_another_correction_with_the_same_id(visit, client, translator, folder):
    translator.learn("One.", "Eins.")
    page = visit(client)
    expect(page.locator("#corrections li")).to_have_count(1)
    (folder / "corrections.jsonl").unlink()
    assert translator.learn("Another.", "Noch eins.") == 1
    page.get_by_role("button", name="Undo: One.").click()
    expect(page.locator("#corrections li")).to_have_count(2)
    assert pairs_of(translator) == [("Another.", "Noch eins.")]


@pytest.fixture(scope="module")
def german_english(tiny_model):
    return tiny_model("de", "en")


@pytest.fixture
def reverse(german_english, tmp_path):
    return chiasm.Translator(shutil.copytree(german_english, tmp_path / "de-en"))


def test_a_pair_shows_only_its_own_corrections(visit, start, translator, reverse):
    translator.learn("One.", "Eins.")
    reverse.learn("Zwei.", "Two.")
    page = visit(start(translator, reverse))
    expect(page.locator("#corrections")).to_contain_text("Eins.")
    go_down(page)
    page.select_option("#model", "de|en")
    expect(page.locator("#list-failure")).to_contain_text("does not answer")
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    page.select_option("#model", "en|de")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#corrections")).to_contain_text("Not undone")
    page.unroute("**/*")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#corrections")).to_contain_text("Undone")
    assert (pairs_of(translator), pairs_of(reverse)) == ([], [("Zwei.", "Two.")])


def test_the_box_shows_the_source_that_it_teaches(visit, client, translator):
    page = visit(client)
    sentences = enter(page, f"{ENGLISH} {DOG}", 2)
    sentences.last.locator(".word").last.hover()
    expect(page.locator("#editor-source")).to_have_text(ENGLISH)
    teach(page, "Erstens.")
    expect(page.locator("#outcome")).to_contain_text("Taught.")

    open_sentence(page, 1)
    page.route("**/page/drafts*", lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.fill("#source", TEACHER)
    expect(page.locator("#failure")).to_have_text(re.compile("502.*an earlier text"))
    expect(page.locator("#editor-source")).to_have_text(DOG)
    teach(page, "Zweitens.")
    expect(page.locator("#outcome")).to_contain_text("Taught.")
    assert pairs_of(translator) == [(ENGLISH, "Erstens."), (DOG, "Zweitens.")]


def test_half_a_correction_is_kept(visit, client):
    page = visit(client)
    box = page.locator("#correction")
    enter(page, f"{ENGLISH} {TEACHER}", 2)
    box.fill("Meine Schw")
    open_sentence(page, 1)
    open_sentence(page, 0)
    expect(box).to_have_value("Meine Schw")
    page.locator("#alternatives button").first.click()
    expect(box).to_have_value(GERMAN)
    page.locator("#alternatives button").last.click()
    expect(box).to_have_value("Meine Schw")

    release = held(page, "**/page/drafts*")
    page.fill("#source", f"{DOG} {ENGLISH} {TEACHER}")
    box.press("End")
    page.keyboard.type("es")
    release()
    settled(page, 3)
    page.keyboard.type("ter")
    expect(box).to_have_value("Meine Schwester")

    release = held(page, "**/page/teach*")
    page.keyboard.press("Control+Enter")
    page.keyboard.type(" macht")
    release()
    expect(page.locator("#outcome")).to_contain_text("later change is not taught")
    expect(box).to_have_value("Meine Schwester macht")

    enter(page, DOG)
    expect(page.locator("#aside")).to_contain_text("Meine Schwester macht")
    expect(enter(page, ENGLISH)).to_have_text("Meine Schwester macht")
    expect(page.locator("#aside")).to_be_hidden()


def test_explanations_and_errors_are_in_view_on_a_phone(visit, client):
    page = visit(client)
    page.set_viewport_size(PHONE)
    sentences = enter(page, " ".join([TEACHER] * 25), 25)
    for place in (0, 12, 24):
        word = sentences.nth(place).locator(".word").nth(1)
        word.hover()
        expect(page.locator("#inspector")).to_be_in_viewport(ratio=1)
        expect(word).to_be_in_viewport()
    open_sentence(page, 24)
    teach(page, "Aus.")
    expect(page.locator("#outcome")).to_contain_text("Taught.")
    page.fill("#correction", "Ganz aus.")
    expect(page.locator("#outcome")).to_be_empty()
    go_down(page)
    page.locator("#teach").evaluate("button => button.scrollIntoView({block: 'end'})")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#outcome")).to_have_text("Not taught. The server does not answer.")
    expect(page.locator("#outcome")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_taught_says_when_a_glossary_overrides_it(visit, start, folder, write):
    page = visit(start(chiasm.Translator(folder, glossary=write("terms.tsv", "dog\tKöter\n"))))
    enter(page, DOG)
    teach(page, "Der Wauwau schläft.")
    expect(page.locator("#outcome")).to_have_text(re.compile("glossary.*overrides.*Köter"))
    expect(page.locator("#correction")).to_have_value("Der Wauwau schläft.")


def test_taught_says_when_the_system_learns_no_phrases(visit, start, tmp_path, demo_pairs):
    page = visit(start(chiasm.train(demo_pairs[:30], tmp_path / "m", system="ibm4", tune=False)))
    enter(page, DOG)
    teach(page, "Der Wauwau schläft.")
    expect(page.locator("#outcome")).to_contain_text("this very sentence only")


def test_reload_and_back_keep_the_pair_and_the_work(visit, start, translator, reverse):
    page = visit(start(translator, reverse))
    page.select_option("#model", "de|en")
    first = enter(page, f"{GERMAN} {GERMAN}", 2).first.text_content()
    open_sentence(page, 1)
    page.fill("#correction", "Half")

    def leave_and_return():
        page.get_by_role("link", name="API").click()
        page.wait_for_url("**/docs")
        page.go_back()

    for step in (page.reload, leave_and_return):
        step()
        expect(page.locator("#model")).to_have_value("de|en")
        expect(page.locator(".sentence")).to_have_text([first, "Half"])


def test_by_keyboard_on_a_narrow_screen(visit, client, translator):
    page = visit(client)
    page.set_viewport_size(PHONE)
    page.keyboard.type(f"{ENGLISH} {TEACHER}")
    best, second = (result.text for result in translator.nbest(TEACHER, 5)[:2])
    expect(page.locator(".sentence").last).to_have_text(best)
    for key in ("Tab", "Tab", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#inspector .linked")).to_have_text("teacher")
    expect(page.locator("#alternatives button").nth(1)).to_have_text(second)
    for key in ("Enter", *["Tab"] * (3 + page.locator("#match button").count()), "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sentence").last).to_have_text(second)
    for key in ("Escape", "Enter", "Control+Enter"):
        page.keyboard.press(key)
    expect(page.locator("#outcome")).to_contain_text("Taught.")
    assert pairs_of(translator) == [(TEACHER, second)]
    page.keyboard.press("Alt+ArrowUp")
    expect(page.locator("#correction")).to_have_value(GERMAN)
    expect(page.locator("#correction")).to_be_focused()


def test_the_concordance_marks_a_phrase_and_its_translation(visit, client, translator):
    translator.learn("🐕 The dog barks.", "🐕 Der Hund bellt.")
    page = visit(client)
    page.get_by_label("Concordance").fill("DOG")
    page.keyboard.press("Enter")
    expect(page.locator("#hits li").first.locator("mark")).to_have_text(["dog", "Hund"])
    expect(page.locator("#hits li").first).to_contain_text("taught")
    expect(page.locator("#renderings li").first).to_contain_text("Hund")
    page.get_by_label("Concordance").fill("zebra")
    page.keyboard.press("Enter")
    expect(page.locator("#found")).to_contain_text("is in 0 units")


def test_taught_names_a_lost_placeholder(visit, client):
    page = visit(client)
    enter(page, "Delete %s")
    teach(page, "Löschen")
    expect(page.locator("#outcome")).to_have_text(re.compile("Taught, with a doubt.*%s"))


def test_a_file_is_chosen_or_dropped_and_downloaded(visit, client, write):
    page = visit(client)
    expect(page.locator("#concordance")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        page.locator("#source").press("Shift+Tab")
        expect(page.get_by_role("button", name="Choose a file")).to_be_focused()
        page.keyboard.press("Enter")
    chooser.value.set_files(write("a.txt", f"{ENGLISH}\n"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a.de.txt").press("Enter")
    assert download.value.path().read_text("utf-8") == f"{GERMAN}\n"

    files = page.evaluate_handle(
        """() => {
            const files = new DataTransfer();
            files.items.add(new File(["%PDF-1.4"], "<b>a.pdf"));
            return files;
        }"""
    )
    page.dispatch_event("#source", "drop", {"dataTransfer": files})
    expect(page.locator("#files .problem")).to_have_text(re.compile("<b>a.pdf.*is not translated"))


def test_markup_shows_as_text(visit, start, write, tmp_path, demo_pairs):
    pairs = [(f"Press {MARKUP}", f"Drücken {MARKUP}"), *demo_pairs[:300]]
    memory = write("memory.tsv", "en\tde\n" + "".join(f"{s}\t{t}\n" for s, t in pairs))
    page = visit(start(chiasm.train(memory, tmp_path / "model", tune=False)))
    enter(page, f"Press {MARKUP}")
    expect(page.locator("[data-label=memory]")).to_have_text(f"Drücken {MARKUP}")
    expect(enter(page, f"My sister {MARKUP}")).to_contain_text("<img src=")
    teach(page, f"Meine Schwester {MARKUP}")
    expect(page.locator("#corrections")).to_contain_text(MARKUP)
    page.fill("#phrase", "sister")
    page.keyboard.press("Enter")
    expect(page.locator("#hits")).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0
    assert page.title() == "chiasm"


def test_a_key_and_right_to_left_text(visit, start, translator):
    translator.learn("Good morning.", "GIMP صباح الخير.")
    page = visit(start(translator, key="sesame"))
    page.get_by_label("API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#key-failure")).to_contain_text("wrong")
    page.get_by_label("API key").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_label("API key")).to_be_hidden()
    enter(page, "Good morning.")
    for part in ("#translation", ".sentence", "#correction"):
        expect(page.locator(part)).to_have_attribute("dir", "rtl")


def test_the_api_page_lists_the_routes(visit, client):
    page = visit(client, "/docs")
    expect(page.get_by_role("heading", name="POST /translate", exact=True)).to_be_visible()
    expect(page.locator("main")).to_contain_text("markUnknown")


def start_typing(page, text):
    """Empty the editor, and type into it."""
    page.locator("#correction").focus()
    page.keyboard.press("Control+A")
    page.keyboard.type(text)
    return page.locator("#correction"), page.locator("#ghost-rest")


def test_the_rest_is_offered_and_taken_by_word_or_whole(visit, client):
    page = visit(client)
    enter(page, ENGLISH)
    box, rest = start_typing(page, "Meine Cousine m")
    expect(rest).to_have_text("acht das Radio an.")
    expect(box).to_have_value("Meine Cousine m")
    page.keyboard.press("Control+ArrowRight")
    expect(box).to_have_value("Meine Cousine macht")
    page.keyboard.press("Tab")
    expect(box).to_have_value("Meine Cousine macht das Radio an.")
    expect(page.locator(".sentence")).to_have_text("Meine Cousine macht das Radio an.")
    expect(box).to_be_focused()
    page.keyboard.press("Control+Z")
    expect(box).not_to_have_value(re.compile("Radio"))
    page.keyboard.press("Control+Shift+Z")
    page.keyboard.press("Tab")
    expect(page.locator("#teach")).to_be_focused()


def test_an_offer_keeps_out_of_the_way(visit, client, translator):
    page = visit(client)
    enter(page, ENGLISH)
    box, rest = start_typing(page, "Meine Cousine ")
    expect(rest).to_have_text("macht das Radio an.")
    page.keyboard.press("ArrowLeft")
    expect(rest).to_be_empty()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(rest).not_to_be_empty()

    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "m", "selectionStart": 1, "selectionEnd": 1})
    expect(box).to_have_value("Meine Cousine m")
    expect(rest).to_be_empty()
    keyboard.send("Input.insertText", {"text": "ma"})
    expect(rest).to_have_text("cht das Radio an.")

    page.keyboard.press("Escape")
    expect(rest).to_be_empty()
    expect(box).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#teach")).to_be_focused()
    expect(box).to_have_value("Meine Cousine ma")

    start_typing(page, "Meine Tante")
    expect(rest).not_to_be_empty()
    page.keyboard.press("Control+Enter")
    expect(page.locator("#outcome")).to_contain_text("Taught.")
    assert pairs_of(translator) == [(ENGLISH, "Meine Tante")]


def test_an_offer_that_comes_late_is_dropped(visit, client):
    page = visit(client)
    enter(page, f"{ENGLISH} {DOG}", 2)
    release = held(page, "**/page/completion*")
    with page.expect_request("**/page/completion*"):
        box, rest = start_typing(page, "D")
    page.keyboard.press("Alt+ArrowDown")
    page.keyboard.press("End")
    for _ in range(len("schläft.")):
        page.keyboard.press("Backspace")
    release()
    expect(box).to_have_value("Der Hund ")
    expect(rest).to_have_text("schläft.")


def test_a_click_lands_though_it_ends_an_offer_of_several_lines(visit, client, translator):
    source = "The teacher turns the old radio off and my sister turns the old radio on today."
    page = visit(client)
    page.set_viewport_size(PHONE)
    enter(page, source)
    box, rest = start_typing(page, "Der")
    expect(rest).to_contain_text("Radio")
    tall = box.bounding_box()["height"]
    page.get_by_role("button", name="Teach").click()
    expect(page.locator("#outcome")).to_contain_text("Taught")
    assert pairs_of(translator) == [(source, "Der")]
    enter(page, DOG)
    assert box.bounding_box()["height"] < tall / 1.5

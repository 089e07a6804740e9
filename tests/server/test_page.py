"""The web page, in a real browser."""

import io
import json
import os
import re
import shutil
import subprocess

import docx
import polib
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from playwright.sync_api import expect, sync_playwright
from server.browsing import (
    confirm,
    copied,
    downloaded,
    drop,
    held,
    open_file,
    paste,
    point_at,
    retype,
    row,
    settle,
    targets,
)

import chiasm
from chiasm.api.held_translator import HeldTranslator
from chiasm.server.catalog import Catalog
from chiasm.server.listening import warm_up_all
from chiasm.translation.options import TranslateOptions

ENGLISH, GERMAN = "My sister turns the radio on.", "Meine Schwester macht das Radio an."
DOG, HUND = "The dog sleeps.", "Der Hund schläft."
TEACHER = "The teacher turns the old radio off."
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
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], has_touch=True)
    asked, faults, addresses = [], [], []
    context.on("request", lambda request: asked.append(request.url))
    context.on("weberror", lambda fault: faults.append(fault.error.stack))
    context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))

    def open_tab(client, path="/"):
        addresses.append(str(client.base_url.join("/")))
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(str(client.base_url.join(path)))
        return page

    yield open_tab
    context.close()
    assert faults == []
    assert all(url.removeprefix("blob:").startswith(tuple(addresses)) for url in asked)


def pairs_of(translator):
    return [(c.source, c.target) for c in translator.learned()]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def catalogue(*entries, language="de"):
    head = f'msgid ""\nmsgstr "Language: {language}\\n"\n\n'
    return head + "".join(f'msgid "{source}"\nmsgstr "{target}"\n\n' for source, target in entries)


def word_file(*extra):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph(f"{DOG} {ENGLISH}")
    formatted = document.add_paragraph("The ")
    formatted.add_run("dog").bold = True
    formatted.add_run(" sleeps.")
    field = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
    document.add_paragraph("The book ")._p.append(parse_xml(field))
    document.add_paragraph(DOG)._p.extend(extra)
    document.save(content)
    return content.getvalue()


def test_files_are_edited_and_downloaded_after_a_restart(visit, client, start, folder, tmp_path):
    page = visit(client)
    open_file(page, "a.docx", word_file())
    confirm(page, 1, "Der Köter pennt.")
    expect(row(page, 5)).to_contain_text(re.compile("Der Köter pennt.*repeat"))
    retype(page, 3, "Da pennt ")
    for text in ("Bello", "!"):
        press(page, "Control+,")
        page.keyboard.type(text)
    retype(page, 4, "Seite ")
    press(page, "Control+,")
    others = {
        "a.po": catalogue((TEACHER, ""), ("Yes", "Ja")),
        "a.json": json.dumps({"a": TEACHER, "b": 1}),
        "a.md": f"# {TEACHER}\n\n    code\n",
    }
    for name, content in others.items():
        open_file(page, name, content)
        retype(page, 1, "Aus „damit“.")
    settle(page)
    page.close()

    page, results = visit(start(chiasm.Translator(folder))), {}
    for name in ("a.docx", *others):
        page.get_by_role("button", name=name, exact=True).click()
        results[name] = downloaded(page)
    entries = polib.pofile(results["a.po"].decode())
    assert [(e.msgstr, e.fuzzy) for e in entries] == [("Aus „damit“.", False), ("Ja", False)]
    assert json.loads(results["a.json"]) == {"a": "Aus „damit“.", "b": 1}
    assert results["a.md"].decode().endswith("# Aus „damit“.\n\n    code\n")
    first, second, third, last = docx.Document(io.BytesIO(results["a.docx"])).paragraphs
    assert (first.text, last.text) == (f"Der Köter pennt. {GERMAN}", "Der Köter pennt.")
    assert [(r.text, r.bold) for r in second.runs] == [
        ("Da pennt ", None),
        ("Bello", True),
        ("!", None),
    ]
    assert (third.text, third._p.xpath(".//w:fldSimple/@w:instr")) == ("Seite ", ["PAGE"])
    page.get_by_role("button", name="Discard a.md").click()
    expect(page.locator("#files li")).to_have_count(3)
    assert len(client.get("/page/files").json()) == 3

    if shutil.which("soffice"):
        (tmp_path / "a.docx").write_bytes(results["a.docx"])
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8"]
        subprocess.run([*command, "a.docx"], cwd=tmp_path, check=True, capture_output=True)
        assert "Da pennt Bello!" in (tmp_path / "a.txt").read_text("utf-8")


def test_marks_move_and_do_not_break(visit, client):
    page = visit(client)
    open_file(page, "a.md", "The *dog* sleeps.\n")
    expect(page.locator("#box .tag")).to_have_count(2)
    press(page, "End", *["ArrowLeft"] * len(" schläft."), *["Alt+Shift+ArrowRight"] * 2)
    assert downloaded(page) == "Der *Hund schläft*.\n".encode()
    page.locator("#box .tag").first.drag_to(page.locator("#box"), target_position={"x": 3, "y": 15})
    assert downloaded(page) == "*Der Hund schläft*.\n".encode()
    page.click("#box")
    press(page, "End", "Backspace", "Backspace", "Control+Enter")
    expect(page.locator("#outcome")).to_contain_text("Not confirmed")
    expect(page.locator("#box")).to_have_text("1Der Hund schläft")
    page.click("#download")
    expect(page.locator("#report")).to_contain_text("cannot take row 1")
    page.click("#tags .missing")
    press(page, "Home")
    page.keyboard.type("Da: ")
    page.fill("#find", "g1")
    expect(page.locator(".unit")).to_have_count(0)
    assert downloaded(page) == "Da: *Der Hund schläft*\n".encode()


def test_filter_replace_and_undo(visit, client, translator):
    page = visit(client)
    texts = paste(page, f"{DOG} {ENGLISH} {DOG}", 3)
    confirm(page, 1, "Der Hund pennt.")
    expect(page.locator("#progress")).to_have_text("3 of 12 words done (25%)")
    expect(row(page, 2)).to_have_class("unit chosen")
    page.select_option("#filter", "draft")
    expect(texts).to_have_text([GERMAN, "Der Hund pennt."])
    page.select_option("#filter", "all")
    page.fill("#find", "hund")
    page.fill("#replacement", "$& Co")
    page.click("#replace-all")
    expect(texts).to_have_text(["Der $& Co pennt."] * 2)
    press(page, "Control+Z")
    expect(texts).to_have_text(["Der Hund pennt."] * 2)
    expect(row(page, 1)).to_have_attribute("data-state", "confirmed")
    press(page, "Control+Z")
    expect(texts).to_have_text(["Der Hund pennt.", HUND])
    assert pairs_of(translator) == []
    press(page, "Control+Shift+Z")
    expect(texts).to_have_text(["Der Hund pennt."] * 2)
    assert pairs_of(translator) == [(DOG, "Der Hund pennt.")]


def test_undo_takes_back_a_pick_or_an_edit_and_never_the_source(visit, client, translator):
    best, second = (result.text for result in translator.nbest(TEACHER, 5)[:2])
    page = visit(client)
    page.keyboard.insert_text(f"{TEACHER} {DOG}")
    page.locator("#alternatives").get_by_text(second, exact=True).click()
    expect(targets(page)).to_have_text([second, HUND])
    press(page, "Control+Z")
    expect(targets(page)).to_have_text([best, HUND])
    retype(page, 1, "Aus.")
    press(page, "Alt+ArrowDown", "Control+Z", "Control+Z")
    expect(targets(page)).to_have_text([best, HUND])
    expect(page.locator("#source")).to_have_value(f"{TEACHER} {DOG}")


def test_explain_teach_and_list(visit, client, translator):
    page = visit(client)
    texts = paste(
        page, "My sister turns the gramophone on. My brother turns the gramophone off.", 2
    )
    expect(page.locator("#facts")).to_contain_text("gramophone")
    expect(row(page, 1).locator(".status")).to_have_text(re.compile(r"draft.*model \d+%"))
    page.mouse.move(*point_at(page, "Schwester"))
    expect(page.locator("#inspector .linked")).to_have_text("sister")
    expect(page.locator("#inspector")).to_contain_text("Training sentence")
    confirm(page, 1, "Meine Schwester macht das Grammophon an.")
    expect(texts.last).to_contain_text("Grammophon")
    expect(page.locator("#match mark")).to_have_text("light")
    page.mouse.move(*point_at(page, "Grammophon"))
    expect(page.locator("#inspector")).to_contain_text("From your corrections")

    page.fill("#phrase", "GRAMOPHONE")
    press(page, "Enter")
    expect(page.locator("#hits mark")).to_have_text(["gramophone", "Grammophon"])
    listed = page.locator("#corrections li")
    page.fill("#among-corrections", "zebra")
    expect(listed).to_have_count(0)
    page.fill("#among-corrections", "grammo")
    listed.get_by_role("button").dblclick(delay=100)
    expect(texts.last).to_contain_text("gramophone")
    assert pairs_of(translator) == []
    listed.get_by_role("button", name="Restore").click()
    expect(listed).to_contain_text("Restored")
    assert len(pairs_of(translator)) == 1


def test_undo_spares_another_correction_with_the_same_id(visit, client, translator, folder):
    translator.learn("One.", "Eins.")
    page = visit(client)
    expect(page.locator("#corrections li")).to_have_count(1)
    (folder / "corrections.jsonl").unlink()
    assert translator.learn("Another.", "Noch eins.") == 1
    page.get_by_role("button", name="Undo: One.").click()
    expect(page.locator("#corrections li")).to_have_count(2)
    assert pairs_of(translator) == [("Another.", "Noch eins.")]


def test_completion(visit, client, translator):
    page = visit(client)
    box, rest = paste(page, ENGLISH), page.locator("#ghost-rest")
    retype(page, 1, "Meine Cousine m")
    expect(rest).to_have_text("acht das Radio an.")
    press(page, "Control+ArrowRight")
    expect(box).to_have_text("Meine Cousine macht")
    press(page, "Tab")
    expect(box).to_have_text("Meine Cousine macht das Radio an.")

    retype(page, 1, "Meine Cousine ")
    expect(rest).not_to_be_empty()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "m", "selectionStart": 1, "selectionEnd": 1})
    expect(rest).to_be_empty()
    keyboard.send("Input.insertText", {"text": "ma"})
    expect(rest).to_have_text("cht das Radio an.")

    # A whole sentence gets no offer, so Tab leaves the box at once. Typing comes back to it.
    page.keyboard.type("g es.")
    press(page, "Tab")
    expect(page.locator("#help")).to_be_focused()
    press(page, "Tab")
    page.keyboard.type(" Ja")
    expect(box).to_have_text("Meine Cousine mag es. Ja")

    page.route("**/page/completion*", lambda route: None)
    retype(page, 1, "Meine Tante")
    press(page, "Tab")
    page.keyboard.type(" macht es")
    expect(box).to_have_text("Meine Tante macht es")
    settle(page)
    assert pairs_of(translator) == []


def test_typing_starts_at_the_click_and_outranks_a_late_draft(visit, client):
    page = visit(client)
    release = held(page, "**/draft?*")
    page.fill("#source", f"{ENGLISH} {DOG} {DOG}")
    retype(page, 2, "Mein")
    release()
    page.keyboard.type(" Text")
    expect(targets(page)).to_have_text([GERMAN, "Mein Text", HUND])
    row(page, 3).locator(".target").click(position={"x": 11, "y": 15})
    page.keyboard.type("Oh! ")
    assert copied(page) == f"{GERMAN} Mein Text Oh! {HUND}"


def test_each_repeat_keeps_its_own_wording(visit, client):
    page = visit(client)
    texts = paste(page, f"{DOG} {DOG}\n\n{ENGLISH}", 3)
    confirm(page, 1, "Eins.")
    confirm(page, 2, "Zwei.")
    assert copied(page) == f"Eins. Zwei.\n\n{GERMAN}"
    page.locator("#source").evaluate("(box, n) => box.setSelectionRange(0, n)", len(DOG) + 1)
    page.locator("#source").press("Delete")
    expect(page.locator("#aside")).to_contain_text("Eins.")
    page.reload()
    expect(texts).to_have_text(["Zwei.", GERMAN])
    page.locator("#source").press("Control+Home")
    page.keyboard.insert_text(f"{DOG} ")
    expect(texts).to_have_text(["Eins.", "Zwei.", GERMAN])
    paste(page, ENGLISH)
    page.locator("#aside button").first.click()
    expect(page.locator("#aside li")).to_have_count(1)


def test_work_outlives_a_closed_tab_while_the_server_is_down(visit, client):
    page = visit(client)
    paste(page, f"{DOG} {ENGLISH}", 2)

    def lose_answer(route):
        route.fetch()
        route.abort()

    page.route("**/edits?*", lose_answer)
    retype(page, 1, "Eins")
    expect(page.locator("#notices")).to_contain_text("kept in this browser")
    page.route("**/page/**", lambda route: route.abort())
    page.keyboard.type(" und zwei.")
    page.fill("#source", f"{DOG} {ENGLISH} {DOG}")
    address = page.url
    page.close()
    page = visit(client, address)
    expect(targets(page)).to_have_text(["Eins und zwei.", GERMAN, HUND])
    assert copied(page) == f"Eins und zwei. {GERMAN} {HUND}"
    assert page.evaluate("localStorage.length") == 0


def test_two_tabs_show_both_texts(visit, client):
    one = visit(client)
    paste(one, f"{DOG} {ENGLISH}", 2)
    other = visit(client, one.url)
    expect(targets(other)).to_have_text([HUND, GERMAN])
    other.route("**/page/**", lambda route: route.abort())
    retype(other, 1, "Zwei.")
    retype(one, 1, "Eins.")
    settle(one)
    other.unroute("**/page/**")
    expect(row(other, 1)).to_contain_text(re.compile("Zwei.*Another tab.*Eins", re.S))
    other.click("#copy")
    expect(other.locator("#report")).to_contain_text("Another tab changed row 1")
    other.get_by_role("button", name="Take the other").click()
    expect(other.locator("#box")).to_have_text("Eins.")
    press(other, "Control+Z")
    expect(one.locator("#box")).to_have_text("Zwei.")

    other.route("**/page/**", lambda route: route.abort())
    other.fill("#source", TEACHER)
    paste(one, DOG)
    other.unroute("**/page/**")
    expect(other.locator("#files li > :first-child")).to_have_text([DOG, TEACHER])


def test_work_goes_back_into_a_text_that_the_server_lost(visit, start, translator):
    public = start(translator, loopback=False)
    page = visit(public)
    paste(page, DOG)
    confirm(page, 1, "Eins.")
    expect(page.locator("#outcome")).to_contain_text("Teaching is off")
    public.delete(f"/page/files/{page.url.partition('file=')[2]}")
    page.get_by_role("button", name="Open it again").click()
    assert copied(page) == "Eins."
    assert pairs_of(translator) == []


def test_refusals_warnings_and_encodings(visit, client):
    page = visit(client)
    uploads, notices = page.locator("#uploads"), page.locator("#notices")
    drop(page, "a.po", catalogue((DOG, ""), language="fr"))
    expect(uploads).to_contain_text("translation into fr, but the model translates into de")
    files = page.evaluate_handle(
        """() => {
            const files = new DataTransfer();
            files.items.add(new File(["%PDF-1.4"], "<b>a.pdf"));
            return files;
        }"""
    )
    page.dispatch_event("#source", "drop", {"dataTransfer": files})
    expect(uploads).to_have_text(re.compile("<b>a.pdf.*is not opened.*save it as .docx"))
    expect(uploads).not_to_contain_text("--")
    drop(page, "a.txt", "The dog\r\nsleeps in Köln.\r\n\r\nThe cat\r\neats.\r\n".encode("cp1252"))
    page.get_by_role("button", name="Open in this encoding").click()
    expect(page.locator(".source")).to_have_text(["The dog sleeps in Köln.", "The cat eats."])
    open_file(page, "b.po", catalogue((DOG, HUND)))
    expect(notices).to_contain_text("nothing to fill")
    inserted = parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>Now.</w:t></w:r></w:ins>")
    open_file(page, "a.docx", word_file(inserted))
    expect(notices).to_contain_text("tracked changes")


def test_a_new_model_is_announced_and_edits_stay(visit, start, tmp_path, demo_pairs):
    chiasm.train(demo_pairs[:200], tmp_path / "m", tune=False)
    page = visit(start(HeldTranslator(tmp_path / "m", TranslateOptions())))
    texts = paste(page, f"{DOG} Good night.", 2)
    retype(page, 1, "Eins.")
    settle(page)
    chiasm.train([("Good night.", "Gute Nacht.")], tmp_path / "m", add=True, tune=False)
    expect(page.locator("#notices")).to_contain_text("The model has changed")
    expect(texts).to_have_text(["Eins.", "Gute Nacht."])


def test_with_a_key(visit, start, translator):
    page = visit(start(translator, key="sesame"))
    page.fill("#source", "dog " * 13_000)
    drop(page, "a.txt", DOG)
    for key, answer in (("wrong", "wrong"), ("sésame", "not the key")):
        page.fill("#key", key)
        press(page, "Enter")
        expect(page.locator("#key-failure")).to_contain_text(answer)
    page.fill("#key", "sesame ")
    press(page, "Enter")
    expect(page.locator("#key")).to_be_hidden()
    expect(targets(page)).to_have_text(HUND)
    page.locator("#files").get_by_text("dog dog").click()
    expect(page.locator("#notices")).to_contain_text("too long to paste")


def test_each_pair_has_its_own_files_and_corrections(visit, start, translator, tiny_model):
    reverse = chiasm.Translator(tiny_model("de", "en"))
    page = visit(start(translator, reverse))
    paste(page, DOG)
    confirm(page, 1, "Eins.")
    expect(page.locator("#corrections li")).to_have_count(1)
    page.select_option("#model", "de|en")
    paste(page, GERMAN)
    expect(page.locator("#taught")).to_be_hidden()
    retype(page, 1, "Half")
    page.reload()
    expect(page.locator("#model")).to_have_value("de|en")
    expect(targets(page)).to_have_text("Half")
    expect(page.locator("#files li")).to_have_count(1)


def test_a_confirmation_says_how_far_it_counts(visit, start, folder, write):
    page = visit(start(chiasm.Translator(folder, glossary=write("terms.tsv", "dog\tKöter\n"))))
    paste(page, f"{DOG}\n\nDelete %s", 2)
    confirm(page, 1, "Der Wauwau schläft.")
    expect(page.locator("#outcome")).to_have_text(re.compile("glossary.*overrides.*Köter"))
    confirm(page, 2, "Löschen")
    expect(page.locator("#outcome")).to_have_text(re.compile("with a doubt.*%s"))
    page.select_option("#filter", "errors")
    expect(page.locator(".remarks")).to_contain_text(["%s"])


def test_on_a_phone_an_explanation_is_whole_and_covers_nothing(visit, client, translator):
    page = visit(client)
    page.set_viewport_size(PHONE)
    paste(page, "The teacher turns the old radio off and my sister turns the old radio on.")
    expect(page.locator("#alternatives button").first).to_be_visible()
    page.locator("#box").scroll_into_view_if_needed()
    page.touchscreen.tap(*point_at(page, "Schwester"))
    inspector = page.locator("#inspector")
    expect(inspector.locator(".linked")).to_have_text("sister")
    inspector.tap()
    expect(inspector).to_be_in_viewport(ratio=0.99)
    expect(inspector.locator(".linked")).to_have_text("sister")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert pairs_of(translator) == []


def test_by_keyboard_alone_and_right_to_left(visit, client, translator, write):
    page = visit(client)
    page.on("filechooser", lambda _: None)  # listening must begin before the key is pressed
    expect(page.locator("#source")).to_be_focused()
    with page.expect_file_chooser() as chooser:
        press(page, "Shift+Tab", "Enter")
    chooser.value.set_files(write("a.txt", f"Good morning. {TEACHER}\n"))
    expect(page.locator("#box")).to_be_focused()
    settle(page)
    press(page, "Control+A")
    page.keyboard.insert_text("GIMP صباح الخير.")
    expect(page.locator("#typing")).to_have_attribute("dir", "rtl")
    press(page, "Control+Enter")
    expect(row(page, 1).locator(".target")).to_have_attribute("dir", "rtl")
    settle(page)
    second = translator.nbest(TEACHER, 5)[1].text
    expect(page.locator("#alternatives button").nth(1)).to_have_text(second)
    press(page, *["Tab"] * (3 + page.locator("#match button").count()), "Enter")
    with page.expect_download() as download:
        press(page, *["Shift+Tab"] * 3, "Enter")
    assert download.value.path().read_text("utf-8") == f"GIMP صباح الخير. {second}\n"


def test_a_long_file_shows_its_first_drafts_and_few_rows(visit, client):
    page, batches = visit(client), []
    # Only the first batches are let through.
    page.route(
        "**/draft?*", lambda route: batches.append(1) or len(batches) > 2 or route.continue_()
    )
    drop(page, "a.json", json.dumps({f"k{n}": f"The dog sleeps {n}." for n in range(5000)}))
    expect(row(page, 1)).to_have_attribute("data-state", "draft")
    expect(page.locator("#summary")).to_have_text(re.compile("5,000 rows.*empty.*Drafting"))
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(row(page, 5000)).to_be_attached()
    retype(page, 5000, "Ende.")
    press(page, "Control+Enter")
    expect(row(page, 1)).to_be_in_viewport()
    assert page.locator(".unit").count() <= 100


def test_markup_shows_as_text(visit, client):
    page = visit(client)
    paste(page, f"My sister {MARKUP} <script>x</script>")
    expect(page.locator(".source .tag")).to_have_text(["img", "b", "b"])
    page.click("#box")
    press(page, "Control+Enter")
    expect(page.locator("#corrections")).to_contain_text("<script>")
    page.fill("#phrase", "sister")
    press(page, "Enter")
    expect(page.locator("#hits")).to_contain_text(MARKUP)
    page.check("#as-text")
    expect(page.locator("#box")).to_contain_text("<img src=")
    assert page.locator("main :is(img, b, script)").count() == 0
    assert page.title() == "chiasm"


def test_the_api_page_lists_the_routes(visit, client):
    page = visit(client, "/docs")
    expect(page.get_by_role("heading", name="POST /translate", exact=True)).to_be_visible()
    expect(page.locator("main")).to_contain_text("markUnknown")

"""Driving the page in a browser. These selectors are stable, and benchmarks may use them.

| Selector | What it is |
|---|---|
| `#source`, `#file` | The box for pasted text; the input that opens files |
| `#sheet[data-busy=false]` | The open file, once all is saved and drafted |
| `.unit[data-row="3"]` | Row 3, counted from 1. Only rows near the view exist |
| `.unit[data-state=draft]`, `.unit.chosen` | Rows by state; the row that is being edited |
| `.source`, `.target`, `.status`, `.remarks` | A row's parts. The chosen one has no `.target` |
| `#box`, `#ghost-rest` | The chosen row's editable text; the offer after it |
| `.tag[data-tag="<g1>"]` | A mark |
| `#confirm`, `#outcome` | Confirms the chosen row; what the last confirmation came to |
| `#alternatives button`, `#match`, `#inspector` | The help with the chosen row |
| `#filter`, `#find`, `#replacement`, `#replace-all` | The filter, and find and replace |
| `#progress`, `#summary`, `#saved`, `#report` | The file's standing |
| `#download`, `#copy`, `#files li`, `#uploads`, `#notices`, `#aside` | The file as a whole |
| `#phrase`, `#hits li`, `#corrections li`, `#among-corrections` | Concordance and corrections |
"""

from itertools import count

from playwright.sync_api import expect


def row(page, number):
    return page.locator(f'.unit[data-row="{number}"]')


def targets(page):
    return page.locator(".target, #box")


def settle(page):
    expect(page.locator("#sheet")).to_have_attribute("data-busy", "false")


def paste(page, text, rows=1):
    """Replace the pasted text, and wait for the drafts of its rows."""
    page.fill("#source", text)
    expect(page.locator(".unit")).to_have_count(rows)
    settle(page)
    return targets(page)


def drop(page, name, content):
    content = content.encode() if isinstance(content, str) else content
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})


def open_file(page, name, content):
    drop(page, name, content)
    expect(page.locator("#files [aria-current=true]")).to_have_text(name)
    settle(page)


def retype(page, number, text):
    row(page, number).locator(".cell").click()
    page.keyboard.press("Control+A")
    page.keyboard.type(text)


def confirm(page, number, text):
    retype(page, number, text)
    page.keyboard.press("Control+Enter")
    settle(page)


def point_at(page, word):
    """Return where the last `word` is in the box."""
    return page.locator("#box").evaluate(
        """(box, word) => {
            const [range, start] = [new Range(), box.firstChild.data.lastIndexOf(word)];
            range.setStart(box.firstChild, start);
            range.setEnd(box.firstChild, start + word.length);
            const { x, y, width, height } = range.getBoundingClientRect();
            return [x + width / 2, y + height / 2];
        }""",
        word,
    )


def copied(page):
    page.click("#copy")
    expect(page.locator("#report")).to_contain_text("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    return download.value.path().read_bytes()


def held(page, pattern):
    """Hold back the answer to the next request that matches. Return what lets it go."""
    answers, numbers = [], count()

    def hold(route):  # a route that Playwright removes may let its request go
        if next(numbers):
            route.fallback()
        else:
            answers.append((route, route.fetch()))

    page.route(pattern, hold)

    def release():
        while not answers:
            page.wait_for_timeout(20)
        route, response = answers[0]
        with page.expect_response(pattern):
            route.fulfill(response=response)

    return release

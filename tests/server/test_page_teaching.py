"""The list of corrections, the concordance and a rule's cause, in a real browser."""

# ruff: noqa: F401, F811
from playwright.sync_api import expect
from server.browsing import paste, point_at
from server.test_page import browser, start, visit
from server.test_teaching import DAY, NIGHT, small

import chiasm


def test_a_pair_that_was_taught_twice_is_gone_after_undo(visit, client, translator):
    for pair in (NIGHT, DAY, NIGHT):
        translator.learn(*pair)
    page = visit(client)
    draft = paste(page, NIGHT[0])
    expect(draft).to_have_text(NIGHT[1])
    expect(page.locator("#corrections .outranked")).to_have_count(1)
    expect(page.locator("#taught-title")).to_contain_text("2 in force")
    page.locator("#corrections button").first.click()
    expect(draft).not_to_have_text(NIGHT[1])
    expect(page.locator("#taught-title")).to_contain_text("1 in force")
    assert translator.learned() == [(2, *DAY)]


def test_the_concordance_counts_truly_after_adding(visit, start, small):
    chiasm.Translator(small).learn(*NIGHT)
    chiasm.train([DAY], small, add=True, tune=False)
    page = visit(start(chiasm.Translator(small)))
    for phrase, count in (("wombat", 1), ("%d", 2)):
        page.fill("#phrase", phrase)
        page.keyboard.press("Enter")
        expect(page.locator("#found")).to_contain_text(f"is in {count} unit")
        expect(page.locator("#hits li")).to_have_count(count)


def test_the_final_full_stop_has_a_cause(visit, client):
    page = visit(client)
    paste(page, "My sister turns the old radio on.")
    page.mouse.move(*point_at(page, "."))
    expect(page.locator("#inspector")).to_contain_text("The final mark")

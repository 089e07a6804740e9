"""What building the site does not check: links from outside it, its length and its paths."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MOST_WORDS = 32_000


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md"])
def test_links_into_the_manual(name):
    page = ROOT / name
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_manual_is_short():
    pages = [page.read_text("utf-8") for page in (ROOT / "docs").rglob("*.md")]
    assert 0 < sum(len(page.split()) for page in pages) <= MOST_WORDS


def test_the_architecture_names_every_package_and_only_paths_that_exist():
    source = ROOT / "src" / "chiasm"
    paths = set(re.findall(r"`(\w[\w/]*(?:/|\.py))`", prose(ROOT / "docs" / "architecture.md")))
    assert {
        path for path in paths if not ((source / path).exists() or (ROOT / path).exists())
    } == set()
    assert {f"{own.parent.name}/" for own in source.glob("*/__init__.py")} <= paths

"""A report as one HTML file that needs nothing else. A plain string is always escaped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from unicodedata import bidirectional

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; --rule: #8885; --faint: #666; }
@media (prefers-color-scheme: dark) { :root { --faint: #aaa; } }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 54rem; margin: 2.5rem auto;
  padding: 0 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.7rem; line-height: 1.2; }
h2 { font-size: 1.25rem; margin-top: 2.5rem; }
h3 { font-size: 1rem; margin-top: 1.75rem; }
.note, dt { color: var(--faint); font-size: .875rem; }
.table { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; border-block: 2px solid var(--rule); }
thead { border-bottom: 1px solid var(--rule); vertical-align: bottom; }
th, td { padding: .25rem .65rem; text-align: start; }
th { font-weight: 600; }
.number { text-align: end; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; }
dl { display: grid; grid-template-columns: 12rem minmax(0, 1fr); gap: .2rem 1rem; margin: 0;
  padding: .75rem 0; border-top: 1px solid var(--rule); align-items: baseline; }
dd { margin: 0; }
@media (max-width: 36rem) {
  table { font-size: .8rem; }
  th, td { padding-inline: .3rem; }
  dl { display: block; }
  dd { margin-bottom: .4rem; }
}
"""


@dataclass(frozen=True)
class Markup:
    html: str


Content = str | Markup


def element(tag: str, *contents: Content, **attributes: str) -> Markup:
    """Return an HTML element. A final `_` is dropped from an attribute's name, as in `class_`."""
    named = "".join(f' {name.rstrip("_")}="{escape(value)}"' for name, value in attributes.items())
    inside = "".join(part.html if isinstance(part, Markup) else escape(part) for part in contents)
    return Markup(f"<{tag}{named}>{inside}</{tag}>")


def note(text: str) -> Markup:
    return element("p", text, class_="note")


def table(header: Sequence[str], rows: Iterable[Sequence[Content]], texts: int = 1) -> Markup:
    """Return a table whose first `texts` columns hold text, and the rest numbers."""

    def row(tag: str, cells: Sequence[Content]) -> Markup:
        left = (element(tag, cell, dir="auto") for cell in cells[:texts])
        return element("tr", *left, *(element(tag, c, class_="number") for c in cells[texts:]))

    body = element("tbody", *(row("td", cells) for cells in rows))
    whole = element("table", element("thead", row("th", header)), body)
    return element("div", whole, class_="table")


def rule_side(text: str) -> Markup:
    """Return one side of a rule, in the writing direction of its words and not of X1 or X2."""
    words = [word for word in text.split(" ") if word not in ("X1", "X2")]
    classes = (bidirectional(character) for character in "".join(words))
    first = next((kind for kind in classes if kind in ("L", "R", "AL")), "L")
    isolated = (part for word in text.split(" ") for part in (element("bdi", word), " "))
    return element("span", *isolated, dir="ltr" if first == "L" else "rtl")


def labelled(texts: Iterable[tuple[str, str]]) -> Markup:
    pairs = ((element("dt", label), element("dd", text, dir="auto")) for label, text in texts)
    return element("dl", *(part for pair in pairs for part in pair))


def page(title: str, body: Iterable[Markup]) -> str:
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        element("title", title).html,
        f"<style>{_STYLE}</style>\n</head>\n<body>",
        *(part.html for part in (element("h1", title), *body)),
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)

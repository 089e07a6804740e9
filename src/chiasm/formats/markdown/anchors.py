"""Keeping links to a heading alive, when its words change and with them its automatic id.

The heading gets its old id as an HTML anchor. To rewrite the links instead, one would have to know
the renderer, since each spells an id in its own way.
"""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

#: Those at the start of a heading, which are no part of its words.
ANCHORS = re.compile(r'\A(?:<a (?:id|name)="[^"<>]*"></a>)+')
_LINK = re.compile(r"""(?:\]\(<?|\]:[ \t]*<?|href=["'])[^\s#()<>"':]{0,300}\#([^\s#()<>"']+)""")
_OWN_ID = re.compile(r"""\b(?:id|name)=["']([^"'<>]+)|\{[:/* ]{0,4}\#([\w.:-]+)""")
_NOT_SHOWN = re.compile(r"\]\([^()]*\)|<[^<>]*>")


def linked_fragments(text: str) -> set[str]:
    """Return what follows `#` in each link of a Markdown text, but for links to other sites."""
    return set(map(unquote, _LINK.findall(text)))


class Anchors:
    """Ask for a file's headings in their order, as repeated ones are numbered."""

    def __init__(self, text: str, linked_elsewhere: Iterable[str]) -> None:
        own = {name for names in _OWN_ID.findall(text) for name in names}
        self._fragments, self._seen = defaultdict[str, list[str]](list), Counter[str]()
        for fragment in sorted(linked_fragments(text).union(linked_elsewhere) - own):
            self._fragments[_key(fragment)].append(fragment)

    def of(self, heading: str) -> str:
        """Return an anchor for each link that reaches this heading by its words."""
        key = _key(heading)
        earlier, self._seen[key] = self._seen[key], self._seen[key] + 1
        fragments = self._fragments.pop(f"{key}{earlier or ''}", []) if key else []
        return "".join(f'<a id="{html.escape(fragment)}"></a>' for fragment in fragments)


def with_anchors(anchors: str, heading: str, draft: str) -> str:
    return draft if _key(draft) == _key(heading) else anchors + draft


def _key(text: str) -> str:
    """Return what all renderers' ids for a heading have in common: its plain letters and digits."""
    letters = unicodedata.normalize("NFKD", _NOT_SHOWN.sub("", text).lower())
    return "".join(filter(str.isalnum, letters))

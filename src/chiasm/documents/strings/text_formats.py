"""What JSON, YAML and `.properties` share: they are text, in which a value is one string."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass, replace

from chiasm.documents.document import Document, Rewritten
from chiasm.documents.draft import Draft, DraftOne
from chiasm.documents.strings.keyed import KeyedRewriter, outline_of
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.keyed.entries import PlacedEntry, StringsFile
from chiasm.formats.messages.fitting import draft_message
from chiasm.formats.messages.format_strings import FormatSyntax
from chiasm.formats.messages.icu_plurals import with_all_branches
from chiasm.formats.messages.plurals import plural_rule
from chiasm.formats.unit import Unit
from chiasm.text.language_codes import codes_agree, standard_code

#: Spells a text to take the place of an entry's value.
Spell = Callable[[PlacedEntry, str], str]

_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class TextFormat:
    #: Takes a file's text and its name.
    parse: Callable[[str, str], StringsFile]
    #: Takes a file's text and its encoding, and follows the habits of that file.
    speller: Callable[[str, str], Spell]
    syntaxes: Callable[[str], list[FormatSyntax]]
    #: Decides which of the file's keys, if any, is its locale. Outlines do without it.
    settle_locale: Callable[[StringsFile, str], StringsFile] = lambda file, name: file
    #: What goes between a language and its region.
    locale_separator: str = "-"

    def rewrite(self, document: Document) -> Rewritten:
        document = _as_marked(document)
        file = self.settle_locale(self.parse(document.text(), document.name), document.name)
        spell, rule = (
            self.speller(file.text, document.encoding),
            plural_rule(document.target_language),
        )

        def draft_value(entry: PlacedEntry, query: Unit, one: DraftOne) -> Draft:
            draft = draft_message(query, self.syntaxes(entry.text), one) or Draft(entry.text)
            text = with_all_branches(draft.text, rule)
            spelled = file.text[slice(*entry.span)] if text == entry.text else spell(entry, text)
            return replace(draft, text=spelled)

        edits, counts = KeyedRewriter(document, file, draft_value).edits()
        locale, target = file.locale, standard_code(document.target_language)
        if edits and locale and target and plural_rule(target):
            is_named = codes_agree(standard_code(locale.text), target)
            code = target.replace("-", self.locale_separator)
            edits += [] if is_named else [Edit(*locale.span, spell(locale, code))]
        return Rewritten(
            document.encoded(apply_edits(file.text, edits)),
            counts,
            [(locale.text, None)] if locale else [],
            outline=self.outline,
        )

    def outline(self, document: Document) -> object:
        return outline_of(self.parse(_as_marked(document).text(), document.name))


def _as_marked(document: Document) -> Document:
    """Heed a byte order mark, by which a file says that it is UTF-16."""
    return replace(document, encoding=_MARKS.get(document.content[:2], document.encoding))


def is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith("utf")

"""The plural forms of languages, and their categories."""

import re
from dataclasses import dataclass
from functools import cache

from babel import Locale, localedata

from chiasm.text.language_codes import base_language, standard_code

CATEGORIES = ("zero", "one", "two", "few", "many", "other")

#: Qt has rules of its own, and drops forms beyond its count. These are Qt 5.15's.
_QT_LANGUAGES = {
    1: "bo dz fa gn hu id ja jv ko ms my om su th tr tt vi yo za zh",
    2: "aa ab af am as az ba bg bn br ca co da de el en eo es et eu fi fil fo fr fur fy gl gu ha "
    "he hi hy ia ie is it ka kk kl km kn ks ku kw ky la lb ln lo mg ml mn mr nb ne nl nn no nso "
    "oc or pa ps pt qu rm rn rw sd si sn so sq ss st sv sw ta te tg ti tk tl tn to ts ug ur uz "
    "vo wa wo xh yi zu",
    3: "be bs cs dv ga gv hr iu lt lv mi mk pl ro ru sa se sk sr uk",
    4: "gd mt sl",
    5: "cy",
    6: "ar",
}
_QT_COUNTS = {code: count for count, codes in _QT_LANGUAGES.items() for code in codes.split()}


@dataclass(frozen=True)
class PluralRule:
    #: Each category, in CLDR's order, with the whole numbers under 200 that it serves.
    numbers: dict[str, frozenset[int]]

    def serves_several(self, category: str) -> bool:
        """Russian `one` also serves 21, and so cannot translate "One file"."""
        return len(self.numbers.get(category, ())) > 1

    def form_of(self, category: str) -> int | None:
        """Number a category as gettext does. One for fractions or millions comes after those."""
        if category not in self.numbers:
            return None
        forms = [name for name, numbers in self.numbers.items() if numbers]
        return forms.index(category) if category in forms else len(forms)


@cache
def plural_rule(language: str | None) -> PluralRule | None:
    """Return CLDR's rule for a language, or None if it does not know the language."""
    names = (standard_code(language) or "").replace("-", "_"), base_language(language) or ""
    for name in names:
        if re.fullmatch(r"\w+", name) and localedata.exists(name):
            rule = Locale.parse(name).plural_form
            used = [c for c in CATEGORIES if c in rule.tags or c == "other"]
            return PluralRule({c: frozenset(n for n in range(200) if rule(n) == c) for c in used})
    return None


def qt_form_count(language: str | None) -> int | None:
    return _QT_COUNTS.get(base_language(language) or "")

"""A model from rules that a person wrote, in the notation of cdec and Joshua or of a textbook.

An import keeps another decoder's limits and conventions. Here there are none to keep: a rule may
cover any span, every rule is tried, and a feature's value counts just as it is written.
"""

import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.lm.automaton import Automaton
from chiasm.model.model import Model, Side
from chiasm.model.rules import GAP_NAME
from chiasm.search.beam import UNLIMITED, Beam
from chiasm.search.features import COUNT_FEATURES, Components, SearchGrammar, SearchLanguageModel
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.language import Language
from chiasm.toolkits.cdec_import import parse_features
from chiasm.toolkits.conversion import COPY_PENALTY
from chiasm.toolkits.hiero_rules import notation
from chiasm.toolkits.rule_reader import (
    Notation,
    RuleError,
    RuleReader,
    label_error,
    read_lines_as_rules,
    tokens_of,
)
from chiasm.toolkits.textbook_rules import as_fields
from chiasm.toolkits.word_numbering import Spellings

#: Without a language model all items of a cell recombine, so only with one is there a limit.
_POPS_WITH_LANGUAGE_MODEL = 10_000
#: In words. Parsing takes time and memory in proportion to its cube.
_LONGEST_SENTENCE = 300
_LM = "lm"
_GLUE = re.compile(r"(\[S(,1)?\] )?\[X(,[12])?\] \|\|\| (\[(S,)?1\] \[(X,)?2\]|\[(X,)?1\])")
_HIERO = notation("X")
#: White space on which text is not split, such as the no-break space.
_OTHER_SPACE = re.compile(r"[^\S\x00-\x7f]")


class TargetModel(NamedTuple):
    """A language model, with its id for each word that it knows."""

    automaton: Automaton
    ids: Mapping[str, int]


def _mark(token: str) -> int:
    """A gap may also be written as chiasm shows it."""
    gap = GAP_NAME.fullmatch(token)
    return -int(gap["number"]) if gap and gap["number"] else _HIERO.mark(token)


def _hidden_difference(line: str) -> str | None:
    if space := _OTHER_SPACE.search(line):
        return f"the space U+{ord(space[0]):04X} counts as part of a word. Type a plain space"
    if not unicodedata.is_normalized("NFC", line):
        return "an accent or a letter is not in its composed form. Normalise the rules to NFC"
    return None


def _read_rules(rules: RuleReader, lines: Iterable[str], name: str) -> None:
    """Add the rules, and warn of the first whose words are not what they look like."""
    cause = None

    def read(line: int, fields: list[str]) -> None:
        nonlocal cause
        fields = [" ".join(tokens_of(field.strip("\ufeff\r\n"))) for field in fields]
        if fields[0].startswith("#") or fields == [""]:
            return
        if cause is None and (cause := _hidden_difference(" ".join(fields))):
            logging.getLogger("chiasm").warning(
                f"{name}, line {line}: {cause}, unless your text is written in the same way."
            )
        _add_rule(rules, line, as_fields(fields))

    read_lines_as_rules(lines, name, read)


def _add_rule(rules: RuleReader, line: int, fields: list[str]) -> None:
    if not 3 <= len(fields) <= 5:
        raise RuleError(
            "expected `[X] ||| source ||| target ||| name=value …`, or `X -> <source, target>`. "
            "Correct the line."
        )
    left, source, target, features, alignment, *_ = *fields, "", ""
    names, values = parse_features(features)
    if left == "[S]" and _GLUE.fullmatch(f"{source} ||| {target}"):
        if any(values):
            raise RuleError("the glue is built in, and takes no features. Set the weight `glue`.")
    elif left not in ("[X]", "X"):
        raise label_error(left)
    elif taken := [name for name in names if name in (*COUNT_FEATURES, _LM)]:
        raise RuleError(f"the decoder has a feature `{taken[0]}` of its own. Rename yours.")
    else:
        rules.add(line, source, target, alignment, names, values)


def _language_model(lm: TargetModel, target: Spellings) -> SearchLanguageModel:
    """Number the model's words too, so that it knows a copied word for what it is."""
    words = [target[word] for word in lm.ids]
    classes = np.full(FIRST_WORD + len(target), UNKNOWN_WORD, np.int32)
    classes[[*range(FIRST_WORD), *words]] = [*range(FIRST_WORD), *lm.ids.values()]
    return SearchLanguageModel(_LM, lm.automaton, classes)


def model_of_rules(lines: Iterable[str], name: str, lm: TargetModel | None) -> Model:
    """Messages call the lines `name`. Each feature of the rules weighs 1, as does `lm`."""
    source, target = Spellings(), Spellings()
    rules = RuleReader(name, source, target, Notation(_mark, _HIERO.gap_order))
    _read_rules(rules, lines, name)
    if len(rules) == 0:
        raise ChiasmError(
            f"{name}: there is no rule. Write one as `[X] ||| chat ||| cat ||| p=-1`."
        )
    table, names = rules.table()
    lms = (_language_model(lm, target),) if lm else ()
    weights = dict.fromkeys([*names, *(model.name for model in lms)], 1.0)
    return Model(
        system="hiero",
        source=Side(Language(None), source.vocabulary(None)),
        target=Side(Language(None), target.vocabulary(None)),
        components=Components((SearchGrammar(table, names, _LONGEST_SENTENCE),), lms),
        weights=weights | {"words": 0.0, "rules": 0.0, "glue": 0.0, "copied": COPY_PENALTY},
        beam=Beam(pop_limit=_POPS_WITH_LANGUAGE_MODEL if lm else UNLIMITED),
        fixed_weights=("copied",),
    )


def with_unweighted_features(model: Model, weights: Mapping[str, float]) -> dict[str, float]:
    """Return the weights, with 0 for each feature of the rules that they leave out, as in cdec."""
    names = [name for name in model.components.grammars[0].feature_names if name not in weights]
    if names:
        logging.getLogger("chiasm").warning(
            f"These features of the rules have no weight, and count 0: {', '.join(names)}."
        )
    return dict.fromkeys(names, 0.0) | dict(weights)

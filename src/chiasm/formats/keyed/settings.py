"""Telling a file of settings, such as `package.json`, from one of strings in the same syntax."""

import re
from pathlib import PurePath

from chiasm.formats.keyed.file import KeyedFile

_NAMES = re.compile(
    r"package|composer|.*[-.]lock|[jt]sconfig.*|.*config|(?:docker-)?compose.*|pubspec|mkdocs"
    r"|manifest|crowdin|gradle(?:-wrapper)?|local|application(?:-\w+)?|log4j2?"
)
#: As `build`, `my-app` and `tsc --watch` are, and as few of the strings that people read.
_SETTING = re.compile(r"[a-z0-9@./:_^~-]+|.* --?[a-z].*", re.DOTALL)
_KEYS = {"$schema", "apiVersion", "compilerOptions", "devDependencies", "runs-on"}
_VERSION = re.compile(r"\d+(?:\.\d+)+\S*")


def holds_settings(file: KeyedFile) -> bool:
    """Judge by a well-known name or key, a version number, or how few values are prose."""
    tree = file.tree
    if tree.marks_plurals:
        return False
    if _NAMES.fullmatch(PurePath(file.name).stem.lower()):
        return True
    top = tree.root.children or ()
    if any(own.name == "version" and _VERSION.fullmatch(own.text or "") for own in top):
        return True
    if any(node.name in _KEYS for node in (*top, *tree.root.leaves())):
        return True
    values = [node for node in tree.root.leaves() if not node.is_locked]
    prose = [n for n in values if tree.has_words(n) and not _SETTING.fullmatch(n.text or "")]
    is_all_words = all(node.text and node.text.isalpha() for node in values)
    return 3 * len(prose) < len(values) and not is_all_words

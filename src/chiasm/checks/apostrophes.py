"""In Java's `MessageFormat`, a lone apostrophe is not shown, and turns placeholders into text."""

from collections.abc import Iterator

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.messages.format_strings import is_message_format, quotations_in
from chiasm.formats.unit import Unit


def check_apostrophes(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    """Only a stored target can have this fault, as a draft's apostrophes are doubled later."""
    if "'" not in unit.stored_target:
        return
    for pattern in filter(is_message_format, unit.patterns):
        arguments = {found[0] for found in pattern.finditer(unit.source) if not found["free"]}
        for quotation in quotations_in(unit.stored_target):
            if hidden := sorted(argument for argument in arguments if argument in quotation):
                effect = f"makes Java print {quoted(hidden[0])} as it stands"
                yield Fault("error", f"The apostrophe in {quoted(quotation)} {effect}. Double it.")
            elif "{" not in quotation and "}" not in quotation:
                message = f"Java does not show the apostrophe in {quoted(quotation)}. Double it."
                yield Fault("warning", message)

import json
import logging
from typing import Annotated

from typer import Argument

from chiasm.cli.parameters import AsJson, ModelFolder


def rules(
    folder: ModelFolder,
    phrase: Annotated[
        str | None, Argument(help="A source side, with X1 and X2 for gaps. [default: all rules]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List a model's rules, with how often each was seen."""
    from chiasm.api import browsing

    rule = None
    for rule in browsing.rules(folder, phrase):
        if as_json:
            print(json.dumps(browsing.rule_as_json(rule), ensure_ascii=False))
        else:
            print(f"{rule.count:9.2f}  {rule}")
    if rule is None and phrase is not None:
        logging.getLogger("chiasm").info("No rule has the source side “%s”.", phrase)

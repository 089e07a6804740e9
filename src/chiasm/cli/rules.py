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
    from chiasm.model.folder import open_model
    from chiasm.model.rules import find_rules, side_text
    from chiasm.storage.output import text_output

    rule = None
    with text_output(None) as output:
        for rule in find_rules(open_model(folder), phrase):
            if as_json:
                sides = {
                    side: side_text(getattr(rule, side), "[X{}]") for side in ("source", "target")
                }
                entry = sides | {
                    "count": rule.count,
                    "features": rule.features,
                    "links": rule.links,
                }
                print(json.dumps(entry, ensure_ascii=False), file=output)
            else:
                print(f"{rule.count:9.2f}  {rule}", file=output)
    if rule is None and phrase is not None:
        logging.getLogger("chiasm").info("No rule has the source side “%s”.", phrase)

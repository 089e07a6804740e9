"""What became of an engine's reply, beside the grammar's own draft."""

from collections.abc import Iterator

from chiasm.text.display import visible
from chiasm.translation.replies.differences import differences
from chiasm.translation.result import Translation


def opinion_lines(ranked: list[Translation]) -> Iterator[str]:
    """`ranked` has a unit's two best translations. There are no lines if no engine was asked."""
    reply = next((result for result in ranked if result.second_opinion), None)
    if ranked[0].refusal:
        yield f"The engine's reply is not used: it is {ranked[0].refusal}."
    elif reply and reply.second_opinion:
        yield from _reply_lines(reply, reply.second_opinion, is_used=reply is ranked[0])
    else:
        return
    yield from ("", "The grammar's own draft")


def _reply_lines(reply: Translation, own: Translation, is_used: bool) -> Iterator[str]:
    yield "From the engine" + ("" if is_used else ", but expected to be worse than the grammar's")
    yield f"→ {visible(reply.text)}"
    yield f"  {reply.confidence:.0%} of it is expected to need no edit"
    yield from ("", "Where the memory would have used another term")
    found = differences(reply, own)
    for source, engine, memory in found:
        yield visible(f"  {source}: “{memory}”" + (f", and not “{engine}”" if engine else ""))
    if not found:
        yield "  nowhere"

"""One chat completion: what to post, and how to read the answer, for all kinds of servers."""

import re
from enum import Flag, auto
from typing import Any, NamedTuple

from chiasm.engines.chat.connection import Response
from chiasm.engines.chat.prompt import Messages, without_system_role
from chiasm.engines.engine import Reply

_THINKING_TOKENS = 4096
_OPENING = re.compile(r"\s*(<think>|<thinking>|\[THINK\])")
_CLOSING = re.compile(r"</think>|</thinking>|\[/THINK\]")
_ABOUT_THE_TEXT = re.compile(
    r"context.(length|size|window)|too long|too many tokens|content.(filter|management)", re.I
)


class Quirk(Flag):
    """How a server or its model departs from the usual. Only its answers tell."""

    NONE = 0
    THINKS = auto()
    NO_MAX_TOKENS = auto()
    NO_MAX_COMPLETION_TOKENS = auto()
    NO_TEMPERATURE = auto()
    NO_SYSTEM_ROLE = auto()


#: What a complaint mentions, in the order in which to try without it.
_REJECTED = {
    "max_tokens": Quirk.NO_MAX_TOKENS,
    "max_completion_tokens": Quirk.NO_MAX_COMPLETION_TOKENS,
    "temperature": Quirk.NO_TEMPERATURE,
    "system": Quirk.NO_SYSTEM_ROLE,
    "roles must alternate": Quirk.NO_SYSTEM_ROLE,
    "developer instruction": Quirk.NO_SYSTEM_ROLE,
}


class Completion(NamedTuple):
    reply: Reply
    has_thought: bool


def request_body(model: str, messages: Messages, quirks: Quirk) -> dict[str, Any]:
    """The limit on tokens stops a model that rambles. Some scripts take several for a letter."""
    tokens = 64 + 3 * len(messages[-1]["content"]) + _THINKING_TOKENS * (Quirk.THINKS in quirks)
    body: dict[str, Any] = {
        "model": model,
        "messages": without_system_role(messages) if Quirk.NO_SYSTEM_ROLE in quirks else messages,
    }
    if Quirk.NO_TEMPERATURE not in quirks:
        body["temperature"] = 0
    if Quirk.NO_MAX_TOKENS not in quirks:
        body["max_tokens"] = tokens
    elif Quirk.NO_MAX_COMPLETION_TOKENS not in quirks:
        body["max_completion_tokens"] = tokens
    return body


def refuses_the_text(response: Response) -> bool:
    """Tell whether the fault lies with this one unit: it is too long, or has met a filter."""
    is_about_it = response.status in (400, 422) and _ABOUT_THE_TEXT.search(response.complaint())
    return response.status == 413 or bool(is_about_it)


def new_quirk(response: Response, known: Quirk) -> Quirk:
    """Return what a refusal shows of the server, beyond what is known."""
    words = response.complaint().lower() if response.status in (400, 422, 500) else ""
    shown = (quirk for word, quirk in _REJECTED.items() if word in words and quirk not in known)
    return next(shown, Quirk.NONE)


def _text_of(content: object) -> str:
    """A message's content is text, nothing, or a list of parts."""
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text.encode(errors="replace").decode()  # no lone surrogates
        case list(parts):
            return "".join(_text_of(part) for part in parts if not isinstance(part, list))
    return ""


def _after_thoughts(text: str, source: str) -> str:
    """Drop a reasoning model's thoughts. Their opening tag may have been part of the prompt."""
    if _CLOSING.search(source) or _OPENING.match(source):
        return text
    if closing := _CLOSING.search(text):
        return text[closing.end() :].lstrip()
    return "" if _OPENING.match(text) else text


def read_completion(response: Response, source: str) -> Completion | None:
    match response.json() if response.status == 200 else None:
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            whole = _text_of(message.get("content"))
            text = _after_thoughts(whole, source)
            is_cut = choice.get("finish_reason") in ("length", "content_filter", "error", "abort")
            # Some servers hide the thoughts, which then show only as tokens spent on nothing.
            thoughts = message.get("reasoning_content") or message.get("reasoning")
            has_thought = bool(thoughts) or text != whole or (is_cut and not text)
            return Completion(Reply(text, is_cut=is_cut), has_thought)
    return None

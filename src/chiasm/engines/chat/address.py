"""The URL of a chat server. Importing this loads no HTTP library."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from chiasm.errors import ChiasmError

KEY_VARIABLE = "CHIASM_BASE_KEY"
_EXAMPLE = "Give one such as http://127.0.0.1:8080/v1."
#: It includes slips, which deserve better advice than that there is no such folder.
_MEANT_AS_URL = re.compile(r"\s*(\w\w+:/|[\w.:@-]+:\d+(/|$))")


def is_url(base: str) -> bool:
    return _MEANT_AS_URL.match(base) is not None


def checked_url(given: str) -> str:
    """Return the URL that the routes are under. No message repeats it: it may hold a secret."""
    given = given.strip()
    try:
        parts = urlsplit(given)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not given.isprintable() or re.search(r"[ \\]", given):
        raise ChiasmError(f"The engine's address is no http or https URL. {_EXAMPLE}")
    if re.search("[@?#]", given):
        raise ChiasmError(
            "The engine's URL has a user, a password or a query, which would be saved with the "
            f"model. Leave that out, and put any key in {KEY_VARIABLE}."
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path[1:] else "/v1"
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def is_on_this_machine(url: str) -> bool:
    host = (urlsplit(url).hostname or "").removesuffix(".")
    try:
        address = ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as theirs

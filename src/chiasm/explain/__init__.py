"""Why a translation came out as it did: in the terminal, and as a page."""

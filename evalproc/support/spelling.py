"""What to tell a user who gave a name that does not exist."""

from collections.abc import Iterable
from difflib import get_close_matches


def unknown_name(kind: str, given: str, valid: Iterable[str]) -> str:
    names = {name.lower(): name for name in valid}
    if nearest := get_close_matches(given.lower(), names, n=1):
        advice = f"did you mean '{names[nearest[0]]}'?"
    else:
        advice = f"choose from: {', '.join(names.values())}" if names else "none is defined"
    return f"unknown {kind} {given!r}; {advice}"

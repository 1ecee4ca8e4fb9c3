"""Users' regular expressions. They run on RE2, so that no text can make them slow."""

from functools import lru_cache
from typing import Any

import re2


@lru_cache(256)
def pattern(source: str) -> Any:
    """Raises ValueError."""
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(source, options)
    except re2.error as error:
        raise ValueError(f"not an RE2 expression: {error.args[0].decode(errors='replace')}") from None

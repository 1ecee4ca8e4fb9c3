"""The list of English words that helps to tell the language of a very short text."""

import gzip
from collections import Counter

from evalproc.judges.providers.local.language import KNOWN_WORDS
from evalproc.judges.providers.local.text import words


def write_known_words(texts, vocabulary):
    """Short words turn up in English text by chance, as in "la" and "es", so they have to be commoner."""
    counts = Counter(word for text in texts for word in set(words(text)) if word.islower() and word.isascii())
    known = {word for word, count in counts.items() if count >= {2: 150, 3: 12}.get(len(word), 3)}
    known |= {word for word in vocabulary if len(word) > 3 and word.isalpha() and word.isascii()}
    known |= {"ok", "hi"}
    KNOWN_WORDS.write_bytes(gzip.compress("\n".join(sorted(known)).encode(), mtime=0))

"""Near-identical queries: the same words but for order, spacing, plurals or one typo."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

# In a shorter word one letter makes another word more often than a typo.
_TYPO_LENGTH = 6
_LONGEST = 200


def spellings(text: str) -> set[str]:
    """Keys of a query, of which its twins share at least one."""
    words = [re.sub(r"(?<=[^\W\d]{3})s$", "", word) for word in re.findall(r"[\w+#]+", text)]
    if not words or len(text) > _LONGEST:
        return {text}
    keys = {"".join(words), " ".join(sorted(words))}
    for at, word in enumerate(words):
        if len(word) >= _TYPO_LENGTH and word.isalpha():
            for cut in range(1, len(word)):
                typo = word[:cut] + word[cut + 1 :]
                keys.add(" ".join(sorted([*words[:at], typo, *words[at + 1 :]])))
    return keys


def across(left: Sequence[str], right: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions of each pair of twins, one from each list."""
    index = defaultdict(list)
    for position, text in enumerate(left):
        for key in spellings(text):
            index[key].append(position)
    for position, text in enumerate(right):
        for twin in sorted({twin for key in spellings(text) for twin in index.get(key, ())}):
            yield twin, position

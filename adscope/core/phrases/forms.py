"""Singular and plural spellings. A negative blocks only the one that is typed."""

_HISSING = ("s", "x", "z", "ch", "sh", "o")
_SHORTEST_NOUN = 3


def other_forms(phrase: str) -> list[str]:
    """The phrase with any one word in its other number. The caller keeps those that occur.

    >>> other_forms("battery")
    ['batterys', 'batteries']
    """
    words = phrase.split()
    return [
        " ".join([*words[:place], form, *words[place + 1 :]])
        for place, word in enumerate(words)
        for form in _plurals(word) + _singulars(word)
    ]


def _plurals(word: str) -> list[str]:
    if len(word) < _SHORTEST_NOUN or not word.isalpha():
        return []
    forms = [] if word.endswith("s") else [word + "s"]
    if word.endswith(_HISSING):
        forms.append(word + "es")
    if word.endswith("y"):
        forms.append(word[:-1] + "ies")
    return forms


def _singulars(word: str) -> list[str]:
    return [stem for stem in (word[:-1], word[:-2], word[:-3] + "y") if word in _plurals(stem)]

"""Two real corpora for the keyword benchmark, each with a truth that the method never sees.

Constants were chosen on the development seeds alone.
"""

import gzip
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from adscope.core.keywords import terms

SNIPPET = 300


class Collection(NamedTuple):
    pages: list[tuple[str, str]]  # title and snippet
    development: list[str]
    reported: list[str]
    is_relevant: Callable[[str, str], bool]  # of a seed and a term
    judges_phrases: bool


# Each seed, and the tags that mean it.
DEVELOPMENT_TAGS = {
    "audio": "works-with::audio|sound::",
    "font": ".*::font",
    "chemistry": "field::chemistry",
    "editor": "use::editing",
    "monitoring": "use::monitor|admin::monitoring",
    "backup": "admin::backup",
    "puzzle": "game::puzzle",
    "perl": "devel::lang:perl|implemented-in::perl",
}
REPORTED_TAGS = {
    "game": "use::gameplaying|game::",
    "image": "works-with::image",
    "mail": "works-with::mail|mail::",
    "database": "works-with::db",
    "video": "works-with::video",
    "network": "network::|protocol::",
    "security": "security::",
    "web": "web::|protocol::http",
    "mathematics": "field::mathematics",
    "dictionary": ".*::dictionary",
    "filesystem": "admin::filesystem",
    "text": "works-with::text",
}


def debian(folder: Path) -> Collection:
    """Debian's package descriptions, one per project, judged by its contributors' tags.

    A term is relevant if at least half of the projects that use it bear one of the seed's tags.
    """
    lists = folder / "apt"
    (lists / "partial").mkdir(parents=True)
    # Into a folder of our own, because a machine's lists may lack the long descriptions.
    options = ["-o", f"Dir::State::lists={lists}", "-o", "Acquire::Languages=en"]
    folder.chmod(0o755)  # apt downloads as a user of its own.
    subprocess.run(["apt-get", "update", "-qq", *options], check=True)

    def records(pattern):
        command = ["/usr/lib/apt/apt-helper", "cat-file", *sorted(lists.glob(pattern))]
        for record in subprocess.check_output(command, text=True).split("\n\n"):
            yield dict(re.findall(r"^([\w-]+): (.*(?:\n .*)*)", record, re.M))

    described = {
        r.get("Description-md5"): r.get("Description-en") for r in records("*Translation-en*")
    }
    projects = defaultdict(list)
    for record in records("*_Packages*"):
        if "Tag" in record and (text := described.get(record["Description-md5"])):
            project = record.get("Source", record["Package"]).split()[0]
            projects[project].append((record["Tag"].replace(",", " ").split(), text))

    patterns = DEVELOPMENT_TAGS | REPORTED_TAGS
    pages, users, tagged = [], Counter(), defaultdict(Counter)
    for packages in projects.values():
        _, text = max(packages, key=lambda package: len(package[0]))
        title, _, body = text.partition("\n")
        pages.append((title, " ".join(body.split())[:SNIPPET]))
        keys = {mention.key for mention in terms.mentions(f"{title} | {body}", 3)}
        users.update(keys)
        for seed, pattern in patterns.items():
            if any(re.match(pattern, tag) for tags, _ in packages for tag in tags):
                tagged[seed].update(keys)

    def is_relevant(seed, term):
        return 2 * tagged[seed][terms.key(term)] >= max(users[terms.key(term)], 1)

    return Collection(pages, list(DEVELOPMENT_TAGS), list(REPORTED_TAGS), is_relevant, True)


DEVELOPMENT_WORDS = """bird music ship tree cloth weapon chemistry horse disease tool science
machine mineral language chemical worker"""
REPORTED_WORDS = (
    "law military physics sport medicine art plant religion animal computer writing game"
)
# Hyponym, instance, member of the topic, part.
_LINKS = {"~", "~i", "-c", "%p"}
# Etymologies, subject labels, authors, abbreviations and cross-references.
_APPARATUS = re.compile(
    r"\[[^\]]*\]|\([A-Z][^)]*\.\)|--\s?[A-Z].*|\b[a-z]{1,3}\.(?=\s)|\bSee\b[^.]*\.|[{}]"
)


def dictionary() -> Collection:
    """Webster's definitions (`dict-gcide`), judged by Princeton's WordNet (`wordnet-base`).

    A term is relevant if WordNet's links lead to it from the seed. The dictionary's subject labels,
    and the definitions that it took from WordNet, are removed.
    """
    pages, headword = [], ""
    with gzip.open("/usr/share/dictd/gcide.dict.dz", "rt", errors="replace") as file:
        for paragraph in file.read().split("\n\n"):
            if entry := re.match(r"(\S[^\\\n]*) \\", paragraph):
                headword, paragraph = entry[1], re.sub(r"^.*\\,?", "", paragraph, flags=re.M)
            is_quotation = paragraph.startswith(" " * 9)
            words = _APPARATUS.sub("", paragraph).split()
            if len(words) > 3 and not is_quotation and "WordNet" not in paragraph:
                pages.append((headword, " ".join(words)[:SNIPPET]))

    lemmas, links = {}, {}
    for part, letter in {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}.items():
        for line in Path(f"/usr/share/wordnet/data.{part}").read_text().splitlines():
            if not line.startswith(" "):
                offset, _, _, count, *rest = line.partition(" | ")[0].split()
                names = rest[: 2 * int(count, 16) : 2]
                lemmas[letter, offset] = [n.partition("(")[0].replace("_", " ") for n in names]
                links[letter, offset] = [
                    (rest[at + 2], rest[at + 1]) for at, kind in enumerate(rest) if kind in _LINKS
                ]

    @cache
    def truth(seed):
        reached = new = {key for key, names in lemmas.items() if key[0] == "n" and seed in names}
        while new := {target for key in new for target in links[key]} - reached:
            reached = reached | new
        return {terms.key(name) for key in reached for name in lemmas[key]}

    def is_relevant(seed, term):
        return terms.key(term) in truth(seed)

    return Collection(pages, DEVELOPMENT_WORDS.split(), REPORTED_WORDS.split(), is_relevant, False)

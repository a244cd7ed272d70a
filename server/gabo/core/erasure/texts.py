"""Erased names inside free text: SQL, query plans, error messages and descriptions."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

_WORD = re.compile(r"\w+")
_QUOTES = '"`[]'
# Quotes may be escaped, in JSON inside a string. Trino's plans write `catalog:schema.table`,
# and its Iceberg tables lie in folders such as `schema/table-<32 hex digits>`.
_DOT = r'\\?["`\]]?[.:/](?:\\?["`\[])?'
_START, _END = r"(?:(?<![\w-])|(?<=\\[nt]))", r"(?!\w|-(?![0-9a-f]{32})\w)"
_UNQUALIFIED = r'(?<!\.)(?<!\.["`\[])(?<!\.\\")'


@dataclass(frozen=True, slots=True)
class Spelling:
    text: str
    """In lower case and without quotes."""
    erased: bool = True
    """False for a name that stays, and so must not be changed where it holds an erased one."""
    table: bool = False
    """Only the last part is replaced, so that SQL keeps its shape."""
    short: bool = False
    """Lacks its leading parts, so it means something else behind a dot."""

    @property
    def keyword(self) -> str:
        """A word that every text with this spelling holds."""
        return str(_WORD.findall(self.text)[-1]) if _WORD.search(self.text) else ""

    @property
    def distinctive(self) -> bool:
        """A single word, such as `orders`, may mean anything."""
        return len(_WORD.findall(self.text)) > 1 and not self.short


def plain(name: str) -> str:
    return ".".join(part.strip(_QUOTES) for part in name.lower().split("."))


def spellings_of(name: str, *, table: bool) -> list[Spelling]:
    """The whole name, then ever shorter endings of it."""
    parts = plain(name).split(".")
    starts = range(1 if "/" in name else len(parts))
    found = (Spelling(".".join(parts[at:]), table=table, short=at > 0) for at in starts)
    return [spelling for spelling in found if spelling.keyword]


class Scrubber:
    """Replaces names by stand-ins. One name gets one stand-in, which `salt` keeps from a guess."""

    def __init__(self, spellings: Iterable[Spelling], salt: bytes) -> None:
        self._salt = salt
        self._by_keyword: defaultdict[str, set[Spelling]] = defaultdict(set)
        self._keywords = set()
        for spelling in spellings:
            self._by_keyword[spelling.keyword].add(spelling)
            if spelling.erased:
                self._keywords.add(spelling.keyword)

    def scrub(self, text: str, spared: frozenset[str] = frozenset()) -> str:
        lowered = text.lower()
        words = set(_WORD.findall(f"{lowered} {_unescaped(lowered)}"))
        if self._keywords.isdisjoint(words):
            return text
        pattern, spellings = _pattern(
            frozenset(
                spelling
                for word in words
                for spelling in self._by_keyword.get(word, ())
                if not (spelling.erased and spelling.text in spared)
            )
        )
        return pattern.sub(lambda match: self._replace(match, spellings), text)

    def _replace(self, match: re.Match[str], spellings: list[Spelling]) -> str:
        group = match.lastindex or 0
        if not spellings[group - 1].erased:
            return match[0]
        mark = blake2b(match[group].lower().encode(), key=self._salt, digest_size=4).hexdigest()
        return f"{match[0][: match.start(group) - match.start()]}purged_{mark}"


def _unescaped(text: str) -> str:
    return text.replace("\\n", " ").replace("\\t", " ") if "\\" in text else ""


@lru_cache(maxsize=1024)
def _pattern(spellings: frozenset[Spelling]) -> tuple[re.Pattern[str], list[Spelling]]:
    """One group for each spelling, around the part to replace. The longest is tried first."""
    ordered = sorted(spellings, key=lambda s: (-len(s.text), not s.erased, s.short, s.table))
    choices = "|".join(map(_choice, ordered)) or "(?!)"
    return re.compile(choices, re.IGNORECASE), ordered


def _choice(spelling: Spelling) -> str:
    text = spelling.text
    cut = 0
    if spelling.table:
        bare = text.rstrip("/.")
        cut = bare.rfind("/") + 1 or bare.rfind(".") + 1
    head, tail = (_DOT.join(map(re.escape, part.split("."))) for part in (text[:cut], text[cut:]))
    start = _START if _WORD.match(text) else ""
    return f"{start}{_UNQUALIFIED if spelling.short else ''}{head}({tail}){_END}"

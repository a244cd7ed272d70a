"""What was asked for: as queries on the word index, and as a test of a piece of text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from gabo.core.words import LONGEST_WORD, fold, terms_of, words_of

_MOST_TERMS = 16
_PIECE = re.compile(r"[^\W_]+")
_IDENTIFIER = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Terms:
    """Each term must begin some word. A term is its spellings: several where it was mistyped."""

    spellings: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(tuple((term,) for term in terms_of(text)[:_MOST_TERMS]))

    @property
    def anywhere(self) -> str:
        return self._query("*")

    def tiers(self, leaf: str) -> list[str]:
        """From the best kind of match to the worst, in the weights of `SearchEntry.words`."""
        return [
            f"{self._query('B')} & {self._whole('A', leaf)}",
            self._query("B"),
            self._query("*B"),
            self._whole("C", ""),
            f"{self._query('*BC')} & ({self._query('*B', ' | ')})",
            self._query("*BC"),
        ]

    def found_in(self, text: str) -> frozenset[int]:
        """The positions of the terms that the text holds."""
        folded = fold(text).replace("_", "")
        # Splitting a text into words is slow, and few texts pass this test.
        likely = [at for at, term in enumerate(self.spellings) if any(s in folded for s in term)]
        words = words_of(text) if likely else ()
        return frozenset(
            at for at in likely if any(word.startswith(self.spellings[at]) for word in words)
        )

    def marks(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the matching words start and end."""
        for identifier in _IDENTIFIER.finditer(text):
            if self.found_in(identifier[0]):
                pieces = _PIECE.finditer(text, *identifier.span())
                spans = [piece.span() for piece in pieces if self.found_in(piece[0])]
                yield from spans or [identifier.span()]

    def _query(self, label: str, link: str = " & ") -> str:
        either = (" | ".join(f"'{s}':{label}" for s in term) for term in self.spellings)
        return link.join(f"({spellings})" for spellings in either)

    def _whole(self, weight: str, last_part: str) -> str:
        """The terms as one word. `last_part` picks as many of the last terms as it has."""
        terms = self.spellings[-len(terms_of(last_part)) :]
        if len(terms) == 1:
            return Terms(terms)._query(weight)
        return f"'{''.join(term[0] for term in terms)[:LONGEST_WORD]}':{weight}"

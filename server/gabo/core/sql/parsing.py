"""The one door to sqlglot's parser: imported on first use, silent, and bounded."""

import logging
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from gabo.core.sql.tokens import Cursor, Name, words

if TYPE_CHECKING:
    from sqlglot import exp
    from sqlglot.dialects.dialect import Dialect

MAX_TOKENS = 50_000
# sqlglot's compiled parser recurses on the C stack, where an overflow kills the process.
_MAX_NESTING = 100
# Each of these starts a level without a bracket.
_CHAINS = words("not interval with select from join -> : @ if prior any all some at")
_ENDS_CHAIN = words(", on using and or when union except intersect")
_SIGNS = words("- + ~ !")
_GENERIC_TYPES = words("array map struct")
_ALIASES = {"postgresql": "postgres", "mssql": "tsql", "sqlserver": "tsql", "mariadb": "mysql"}


class UnparsableError(Exception):
    """The message says why, without quoting the statement."""


@cache
def _silence() -> None:
    logger = logging.getLogger("sqlglot")
    logger.addHandler(logging.NullHandler())
    logger.propagate = False


def dialect_named(name: str | None) -> "Dialect":
    """Producers name dialects freely; one that sqlglot does not know is read as plain SQL."""
    _silence()
    from sqlglot.dialects import DIALECT_MODULE_NAMES
    from sqlglot.dialects.dialect import Dialect

    key = (name or "").strip().lower()
    key = _ALIASES.get(key, key)
    return Dialect.get_or_raise(key if key in DIALECT_MODULE_NAMES else "")


def parse(text: str, tokens: list[str], dialect: str | None) -> "exp.Expr":
    """Parses one statement. `tokens` are its own, and tell whether it is safe to try."""
    if len(tokens) > MAX_TOKENS:
        raise UnparsableError(f"longer than {MAX_TOKENS:,} tokens")
    if _nesting(tokens) > _MAX_NESTING:
        raise UnparsableError(f"nested more than {_MAX_NESTING} deep")
    grammar = dialect_named(dialect)
    from sqlglot import exp
    from sqlglot.errors import ParseError

    try:
        # The parser backtracks exponentially on some input; the node budget cuts that short.
        trees = grammar.parse(text, max_nodes=2_000 + 10 * len(tokens))
    except ParseError as error:
        reason = error.errors[0].get("description") if error.errors else None
        raise UnparsableError(str(reason or "invalid syntax").split(" but got")[0][:200]) from None
    except Exception:
        # On broken text sqlglot also raises TokenError, IndexError, RecursionError and others.
        raise UnparsableError("invalid syntax") from None
    if not trees or trees[0] is None or isinstance(trees[0], exp.Command):
        raise UnparsableError("unsupported syntax")
    return trees[0]


def plain_text(text: str, spans: list[tuple[str, int, int]]) -> str:
    """The statement without what sqlglot refuses and lineage does not need.

    That is EXPLAIN ANALYZE, a driver's parameters, and the options of Trino's views.
    """
    cursor = Cursor([token for token, _, _ in spans])
    cursor.take("explain analyze verbose", "explain analyze")
    dropped = set(range(cursor.at))
    if cursor.take("create materialized view", "create or replace materialized view"):
        cursor.take("if not exists")
        if cursor.name() and cursor.peek() in ("grace", "when"):
            while cursor.peek() not in ("", "as"):
                first = cursor.at
                cursor.skip_group()
                dropped.update(range(first, cursor.at))
    parts: list[str] = []
    written = 0
    for position, (token, start, end) in enumerate(spans):
        if position in dropped or token == "?":
            after_in = position > 0 and spans[position - 1][0] == "in"
            parts += (
                text[written:start],
                "" if position in dropped else " (1) " if after_in else " '1' ",
            )
            written = end
    return "".join(parts) + text[written:]


def _nesting(tokens: list[str]) -> int:
    """An upper estimate of how deep the parser will recurse."""
    outer: list[tuple[int, int]] = []
    base = depth = deepest = open_types = 0
    for last, token in pairwise(["", *tokens]):
        if token in ("(", "[", "{", "case"):
            outer.append((base, depth))
            base = depth = depth + 1
        elif token in (")", "]", "}", "end") and outer:
            base, depth = outer.pop()
        elif token == "<" and last in _GENERIC_TYPES:
            base = depth = depth + 1
            open_types += 1
        elif token == ">" and open_types:
            base = depth = depth - 1
            open_types -= 1
        elif token in _ENDS_CHAIN:
            depth = base
        elif (token in _CHAINS and last != "cross") or (token in _SIGNS and last in _SIGNS):
            depth += 1
        deepest = max(deepest, depth)
    return deepest


def name_of(table: "exp.Table") -> Name:
    """Empty for a table function."""
    from sqlglot import exp

    if not isinstance(table.this, exp.Identifier | exp.Dot):
        return ()
    return tuple(part.name for part in table.parts)


def tables_in(tree: "exp.Expr") -> list["exp.Table"]:
    """The tables that a statement names, without references to its own CTEs."""
    from sqlglot import exp

    found: list[exp.Table] = []
    pending: list[tuple[exp.Expr, frozenset[str]]] = [(tree, frozenset())]
    while pending:
        node, ctes = pending.pop()
        clause = node.args.get("with_")
        if isinstance(clause, exp.With):
            every = ctes | {cte.alias.lower() for cte in clause.expressions}
            for cte in clause.expressions:
                pending.append((cte, every if clause.recursive else ctes))
                ctes |= {cte.alias.lower()}
        if isinstance(node, exp.Table):
            name = name_of(node)
            if name and not (len(name) == 1 and name[0].lower() in ctes):
                found.append(node)
        pending += ((child, ctes) for child in node.iter_expressions() if child is not clause)
    return found

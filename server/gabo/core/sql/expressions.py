"""How each kind of expression passes on the values of its parts. Imports sqlglot."""

from collections.abc import Iterator

from sqlglot import exp

from gabo.core.sql.relations import Subtype
from gabo.core.sql.tokens import words

_MASKING = words(
    """md5 md5digest sha sha1 sha2 sha256 sha512 sha1digest sha2digest
    hash hashbytes standard_hash digest crypt hmac hmac_md5 hmac_sha1 hmac_sha256
    hmac_sha512 xxhash64 murmur3 crc32 spooky_hash_v2_32 spooky_hash_v2_64 farm_fingerprint
    farmfingerprint cityhash64 siphash64 checksum mask mask_hash count countif approxdistinct"""
)
# sqlglot does not know these of Trino's aggregates, or does not class them as such.
_AGGREGATES = words(
    """arbitrary checksum every geometric_mean histogram listagg map_agg map_union multimap_agg
    numeric_histogram reduce_agg approx_set approx_most_frequent bitwise_and_agg bitwise_or_agg
    json_agg jsonb_agg collect_list collect_set"""
)
# These pick one row's value, though sqlglot classes them as aggregates.
_PICKS = (exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.NthValue)


def _function_name(node: exp.Expr) -> str:
    return node.name.lower() if isinstance(node, exp.Anonymous) else node.key


def masks(node: exp.Expr) -> bool:
    """Hashes and counts: the value cannot be read back from the result."""
    return isinstance(node, exp.Func) and _function_name(node) in _MASKING


def steps(node: exp.Expr) -> Iterator[tuple[exp.Expr, Subtype]]:
    """Each part of an expression, with the way in which it reaches the result."""
    if isinstance(node, _PICKS):
        usual = Subtype.TRANSFORMATION
    elif isinstance(node, exp.AggFunc | exp.WithinGroup) or _function_name(node) in _AGGREGATES:
        usual = Subtype.AGGREGATION
    elif isinstance(node, exp.Alias | exp.Paren | exp.Distinct | exp.Ordered):
        usual = Subtype.IDENTITY
    else:
        usual = Subtype.TRANSFORMATION
    for child in node.iter_expressions():
        yield child, _indirect(node, child) or usual
        if (
            isinstance(node, exp.Coalesce)
            and node.expressions
            and child is not node.expressions[-1]
        ):
            yield child, Subtype.CONDITIONAL


def _indirect(node: exp.Expr, child: exp.Expr) -> Subtype | None:
    first = child.arg_key == "this"
    if isinstance(node, exp.Case | exp.If | exp.Nvl2) and first:
        return Subtype.CONDITIONAL
    if first:
        return None
    if isinstance(node, exp.Window):
        return Subtype.WINDOW
    if isinstance(node, exp.Filter | exp.Nullif):
        return Subtype.CONDITIONAL
    # A percentile takes its value from the ordering; other aggregates only sort by it.
    if isinstance(node, exp.Order) and not isinstance(node.parent, exp.Window | exp.WithinGroup):
        return Subtype.SORT
    return None

"""Loads the SQL and the tables that runs reported, and parses the SQL if it is new."""

import asyncio
import re
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

import msgspec

from gabo.core.names import Name, hash_id
from gabo.core.projection.facets import blob_of, text
from gabo.core.projection.run import Role
from gabo.core.sql.columns import derive_lineage
from gabo.core.sql.normalize import shorten_value_lists
from gabo.core.sql.results import DerivedLineage, Reason, Uncertainty, Unparsed
from gabo.core.sql.scripts.surroundings import Surroundings, scanned_sql
from gabo.core.sql.statements import read_head, split_statements
from gabo.core.sql.tokens import STANDARD_RULES, lexical_rules, scan
from gabo.graph.called_routines import StoredRoutine, called_functions, find_routines
from gabo.graph.stored_analyses import find_analysis, load_analyses, parser_version
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.priority import LowPriority
from gabo.store.reads.facets import load_blobs
from gabo.store.reads.run_facts import JobRun, load_job_runs

_SQL = load_queries(__file__)
_T = TypeVar("_T")

# One thread: parsing holds the interpreter, and more threads would only starve the event loop.
_PARSER = ThreadPoolExecutor(1, "sql-parser")
_PARSER_PRIORITY = LowPriority()
# A parse cannot be stopped, and all others wait for it. This much takes a few seconds.
_LONGEST_SQL = 1_000_000
_CACHE: OrderedDict[int, "ParsedScript"] = OrderedDict()
"""Least recently used first."""
_CACHE_SIZE = 2048
_RECORDED: ContextVar["Recorded | None"] = ContextVar("recorded", default=None)

_CALLING_WORDS = ("call", "exec", "execute", "perform", "begin")
_CALLING_WORD = re.compile(rf"\b(?:{'|'.join(_CALLING_WORDS)})\b")
_SELECTS_A_CALL = re.compile(r"select(?<!\wselect)\s+[\w.]+\([^()]*\)\s*(?:;|\Z)")
_WRITING_VERBS = ("INSERT", "MERGE", "UPDATE", "DELETE", "SELECT INTO", "CREATE")


class RunTable(NamedTuple):
    """An input or output of one run."""

    role: str
    node: int
    name_id: int
    namespace: str
    name: str
    schema: int | None
    mapping: int | None
    symlinks: list[str]

    @property
    def sql_names(self) -> list[str]:
        """The names that SQL may use for it. Spark reports a path, and queries the symlink."""
        if not self.symlinks and "/" not in self.name:
            return [self.name]
        by_leaf: dict[str, str] = {}
        for name in (self.name, *self.symlinks):
            # AWS Glue's form is table/DATABASE/TABLE.
            if name.startswith("table/") and name.count("/") == 2:
                name = name.removeprefix("table/").replace("/", ".")
            by_leaf.setdefault(Name("", name).leaf, name)
        return list(by_leaf.values())


class Script(NamedTuple):
    sql: str
    dialect: str | None
    default_target: str | None
    surroundings: Surroundings = Surroundings()
    namespace: str | None = None
    """That of its tables, if a scan or an import says."""
    run: int = 0
    stored: bytes = b""
    """The packed analyses of the run's job."""


class ParsedScript(NamedTuple):
    lineage: DerivedLineage
    only_selects: bool
    verbs: frozenset[str]
    views: frozenset[str]


Recorded = defaultdict[int, dict[int, ParsedScript]]


async def load_run_tables(
    connection: Connection, runs: Collection[int], *, hidden: bool = False
) -> defaultdict[int, list[RunTable]]:
    """Load each run's inputs, then its outputs."""
    tables = defaultdict(list)
    for key, *table in await connection.fetch(_SQL["run_tables"], list(runs), hidden):
        tables[key].append(RunTable(*table))
    return tables


async def load_scripts(
    connection: Connection, runs: Mapping[int, JobRun], tables: Mapping[int, list[RunTable]]
) -> dict[int, Script]:
    """Load each run's own `sql` facet, or else those of its child statements, in order."""
    ids = {key: [id_] for key, run in runs.items() if (id_ := _sql_facet(run))}
    without_sql = [key for key in runs if key not in ids]
    rows = await connection.fetch(_SQL["statements"], without_sql) if without_sql else []
    children = await load_job_runs(connection, (child for _, child in rows))
    for key, child in rows:
        below = children[child]
        if below.facts.may_change(runs[key].job) and (id_ := _sql_facet(below)):
            ids.setdefault(key, []).append(id_)
    blobs = await load_blobs(connection, (id_ for some in ids.values() for id_ in some))
    scripts = {}
    for key, some in ids.items():
        facets = [blobs.parsed(id_) for id_ in some]
        sql = "\n;\n".join(filter(None, (text(facet, "query") for facet in facets)))
        outputs = {table.node: table for table in tables[key] if table.role == Role.OUTPUT}
        namespace = tables[key][-1].namespace if tables[key] else runs[key].job.namespace
        dialect = text(facets[0], "dialect") or ("trino" if runs[key].facts.query else None)
        target = next(iter(outputs.values())).sql_names[-1] if len(outputs) == 1 else None
        if sql:
            scripts[key] = Script(sql, dialect or namespace.partition(":")[0], target)
        if sql and (scanned := scanned_sql(facets[0])):
            surroundings = Surroundings(scanned.definitions, scanned.search_path)
            scripts[key] = scripts[key]._replace(
                surroundings=surroundings, namespace=scanned.namespace
            )
    stored = await load_analyses(connection, scripts)
    scripts = {k: it._replace(run=k, stored=stored.get(k, b"")) for k, it in scripts.items()}
    return scripts | await _with_called_routines(connection, scripts, tables)


async def _with_called_routines(
    connection: Connection, scripts: Mapping[int, Script], tables: Mapping[int, list[RunTable]]
) -> dict[int, Script]:
    """Give the scripts that call routines the definitions that other jobs have of them."""
    calls = {
        key: (await parse_script(script, {})).lineage.unknown_calls
        for key, script in scripts.items()
        if _may_call(script.sql)
    }
    # A function in Trino cannot read a table.
    functions = {
        key: called_functions(it.sql) for key, it in scripts.items() if it.dialect != "trino"
    }
    stored = await find_routines(connection, set[str]().union(*calls.values(), *functions.values()))
    completed = {}
    for key, script in scripts.items() if stored else ():
        listed = [script.namespace] if script.namespace else [it.namespace for it in tables[key]]
        called = [it for it in stored if it.is_one_of(calls.get(key, ()))]
        used = [
            it for it in stored if it.is_one_of(functions.get(key, ())) and it.sql != script.sql
        ]
        # The same name on another server is another routine.
        routines = [it for it in (*called, *used) if it.is_in(listed)]
        routines += [it for it in called if not script.namespace and it.may_be_in(listed)]
        if routines:
            completed[key] = _with_routines(scripts[key], routines)
    return completed


def _may_call(sql: str) -> bool:
    # A pattern is fast only if it starts with fixed text, so the words are first sought as text.
    lower = sql.lower()
    has_word = any(word in lower for word in _CALLING_WORDS) and _CALLING_WORD.search(lower)
    return bool(has_word or _SELECTS_A_CALL.search(lower))


def _with_routines(script: Script, routines: Sequence[StoredRoutine]) -> Script:
    own = script.surroundings
    texts = (text for it in routines for text in (it.sql, *it.scan.definitions))
    definitions = tuple(dict.fromkeys((*own.definitions, *texts)))
    search_path = own.search_path or routines[0].scan.search_path
    # Without a `dialect` in its facet, a job that lists no table does not show its language.
    dialect = script.dialect if lexical_rules(script.dialect) is not STANDARD_RULES else None
    return script._replace(
        dialect=dialect or routines[0].dialect, surroundings=Surroundings(definitions, search_path)
    )


def _sql_facet(run: JobRun) -> int | None:
    return blob_of(run.facts.job_facets, "sql")


@contextmanager
def recording_analyses() -> Iterator[Recorded]:
    """Collect the analyses that this task uses, by run and hash, and keep them out of the cache."""
    recorded: Recorded = defaultdict(dict)
    token = _RECORDED.set(recorded)
    try:
        yield recorded
    finally:
        _RECORDED.reset(token)


async def parse_script(script: Script, schemas: dict[str, tuple[str, ...]]) -> ParsedScript:
    """Find a script's analysis in memory or among those stored, or else parse the script."""
    # By hash, since SQL with its literals can be megabytes long.
    rest = script._replace(sql="", run=0, stored=b"")
    key = hash_id(script.sql, repr((rest, schemas)), parser_version())
    recorded = _RECORDED.get()

    def keep(parsed: ParsedScript) -> ParsedScript:
        if recorded is not None:
            recorded[script.run][key] = parsed
            return parsed
        _CACHE[key] = parsed
        if len(_CACHE) > _CACHE_SIZE:
            _CACHE.popitem(last=False)
        return parsed

    if known := _CACHE.pop(key, None):
        return keep(known)
    if stored := find_analysis(script.stored, key):
        return keep(msgspec.msgpack.decode(stored, type=ParsedScript))
    # Kept by the thread, so that the work is not lost if the request is stopped.
    return await in_parser_thread(lambda: keep(_derive(script, schemas)))


async def in_parser_thread(parse: Callable[[], _T]) -> _T:
    parsed: _T = await asyncio.wrap_future(_PARSER.submit(_PARSER_PRIORITY.step, parse))
    return parsed


def _derive(script: Script, schemas: dict[str, tuple[str, ...]]) -> ParsedScript:
    sql, dialect, target, surroundings, *_ = script
    # Dynamic SQL may be built from a list of values, so then every value counts.
    if len(sql) > _LONGEST_SQL and not _may_call(sql):
        sql = shorten_value_lists(sql, lexical_rules(dialect))
    if len(sql) > _LONGEST_SQL:
        reason = f"The SQL is over {_LONGEST_SQL:,} characters long, and was not read."
        doubts = (Uncertainty(Reason.UNPARSED, reason),)
        unread = DerivedLineage((), (Unparsed(sql[:200], 1, reason),), uncertainties=doubts)
        return ParsedScript(unread, False, frozenset(), frozenset())
    # Next to a statement that writes, a SELECT is only a look at the data.
    has_writes = any(
        read_head([token for token, _, _ in scan(it.text, lexical_rules(dialect))]).verb.startswith(
            _WRITING_VERBS
        )
        for it in split_statements(sql, dialect)
    )
    lineage = derive_lineage(sql, dialect, schemas, None if has_writes else target, surroundings)
    writes = [head for head in lineage.heads if head.verb.startswith(_WRITING_VERBS)]
    if writes and target and not has_writes:
        lineage = derive_lineage(sql, dialect, schemas, None, surroundings)
    return ParsedScript(
        lineage,
        not writes,
        frozenset(head.verb for head in lineage.heads),
        frozenset(h.target[-1].lower() for h in writes if h.verb == "CREATE VIEW" and h.target),
    )

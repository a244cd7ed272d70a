"""Record the Trino addresses that a query id proves to be one, and join or split their tables."""

from collections.abc import Sequence

from gabo.core.identity.addresses import address_called, own_address
from gabo.core.identity.name_history import NEVER
from gabo.core.names import Name, hash_id
from gabo.core.projection.run import RunAttribute, RunFacts
from gabo.core.projection.task_queries import query_token
from gabo.store.combined_statements import Read, Rows
from gabo.store.database import Connection
from gabo.store.derived import changes, rules
from gabo.store.derived.datasets import Datasets
from gabo.store.derived.runs import RunUpdate
from gabo.store.named_sql import load_queries, write_rows
from gabo.store.packing import unpack_facts

_SQL = load_queries(__file__)
# More names than this are left to the worker that applies rules, since events would wait for them.
_NAMES_AT_ONCE = 500


class Reports:
    """Matches the runs of a batch, which must be saved, with other reports of the same query id."""

    def __init__(self, updates: Sequence[RunUpdate]) -> None:
        self._runs = [update.after.facts for update in updates if update.after and update.has_event]
        self._called, self._reached = _by_query_id(self._runs)
        self._clusters = list({cluster for _, cluster in self._reached})

    def find_others(self) -> Read | None:
        tokens = (
            [hash_id(cluster, cluster) for cluster in self._clusters],
            [query_token(id_) for id_, _ in self._called],
            [query_token(id_) for id_, _ in self._reached],
        )
        return Read(_SQL["other_reports"], tokens) if any(tokens) else None

    async def record(self, connection: Connection, found: Rows, datasets: Datasets) -> None:
        """Record what the batch proves, together with the rows that `find_others` found."""
        new_cluster, others = found[0] if found else (False, ())
        if not (new_cluster or others or self._called):
            return
        called, reached = _by_query_id(
            [*self._runs, *(unpack_facts(one, RunFacts) for one in others)]
        )
        pairs = {(cluster, cluster): "" for cluster in self._clusters if new_cluster}
        cluster_of = dict(sorted(reached))
        for id_, address in sorted(called):
            if (cluster := cluster_of.get(id_, address)) != address:
                pairs.setdefault((address, cluster), id_)
        if not pairs:
            return
        before = await datasets.current_rules()
        rows = [(hash_id(*pair), *pair, id_) for pair, id_ in pairs.items()]
        await write_rows(connection, _SQL["add"], rows)
        if await datasets.current_rules(reload=True) is not before:
            await _map_names_again(connection, datasets)


def _by_query_id(runs: Sequence[RunFacts]) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """Pair query ids with the address that a task called, and with the cluster that answered."""
    called, reached = set(), set()
    for run in runs:
        if address := address_called(run):
            called.add((run.attribute(RunAttribute.EXTERNAL_QUERY) or "", address))
        elif cluster := own_address(run):
            reached.add((run.attribute(RunAttribute.QUERY_ID) or "", cluster))
    return called, reached


async def _map_names_again(connection: Connection, datasets: Datasets) -> None:
    names = await connection.fetch(_SQL["trino_names"], _NAMES_AT_ONCE + 1)
    if len(names) > _NAMES_AT_ONCE:
        await rules.start_pass(connection)
        return
    moved = []
    for id_, namespace, name, rule_id in names:
        rule = datasets.rules.canonical(Name(namespace, name))
        if rule.name.id != rule_id:
            moved.append((id_, rule.name.id))
            datasets.add_canonical(rule)
    if not moved:
        return
    await datasets.save()
    await write_rows(connection, _SQL["set_rule_id"], moved)
    partial = [(Name("", name), at) for name, at in await connection.fetch(_SQL["partial_names"])]
    await changes.resolve_partial_names(connection, partial, datasets)
    await changes.resolve_schema_changes(connection, [(Name("", ""), NEVER)], [], datasets)
    datasets.needs_assignment.update(id_ for id_, _ in moved)
    await datasets.assign_nodes()

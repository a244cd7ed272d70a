"""Jobs that add something at every run, so that an event's cost could grow with their history.

Each function takes the number of a run, and returns its events.
"""

from tests.support import events as e

LAKE = "s3://lake"
_SECONDS_APART = 3600


def _at(number):
    return (number - 12_000) * _SECONDS_APART


def _partition(number, **facets):
    written = e.dataset(f"sales/batch={number}", "id int", namespace=LAKE, **facets)
    name = f"load {sorted(facets)}"
    return e.whole_run(name, at=_at(number), inputs=["orders"], outputs=[written])


def _queries(number, minute, *queries):
    """A query's id is made of its time, so each kind of history needs a minute of its own."""
    start = _at(number) + 60 * minute
    return [
        event
        for step, (sql, inputs, outputs) in enumerate(queries)
        for event in e.query(sql, at=start + 10 * step, inputs=inputs, outputs=outputs)
    ]


def _copy(source, target, verb="CREATE TABLE {} AS"):
    return f"{verb.format(target)} SELECT * FROM {source}", [source], [target]


def _ddl(sql):
    return sql, [], []


def _suffix(number):
    return e.run_id(number).replace("-", "")


def new_partition(number):
    return _partition(number)


def new_partition_with_a_symlink(number):
    table = {"namespace": "hive://metastore", "name": "shop.sales", "type": "TABLE"}
    return _partition(number, symlinks=e.facet(identifiers=[table]))


def table_replaced_by_rename(number):
    return _queries(
        number,
        0,
        _copy("lake.raw.rates", "lake.dw.rates_new"),
        _ddl("ALTER TABLE lake.dw.rates RENAME TO lake.dw.rates_old"),
        _ddl("ALTER TABLE lake.dw.rates_new RENAME TO lake.dw.rates"),
        _ddl("DROP TABLE lake.dw.rates_old"),
        _copy("lake.dw.rates", "lake.dw.prices", "INSERT INTO {}"),
    )


def table_replaced_with_a_dated_backup(number):
    backup = f"lake.dw.fees_{_suffix(number)}"
    return _queries(
        number,
        1,
        _copy("lake.raw.fees", "lake.dw.fees_new"),
        _ddl(f"ALTER TABLE lake.dw.fees RENAME TO {backup}"),
        _ddl("ALTER TABLE lake.dw.fees_new RENAME TO lake.dw.fees"),
    )


def table_replaced_from_a_new_name(number):
    staging = f"lake.dw.stock_{_suffix(number)}"
    return _queries(
        number,
        2,
        _copy("lake.raw.stock", staging),
        _ddl("DROP TABLE lake.dw.stock"),
        _ddl(f"ALTER TABLE {staging} RENAME TO lake.dw.stock"),
    )


def new_work_table(number):
    work = f"lake.dw.tmp_{_suffix(number)}"
    return _queries(
        number,
        3,
        _copy("lake.raw.visits", work),
        _copy(work, "lake.dw.visits", "INSERT INTO {}"),
        _ddl(f"DROP TABLE {work}"),
    )


def child_of_a_silent_parent(number):
    facets = {"parent": e.parent("scheduler", "never reports")}
    parts = {"inputs": ["ticks"], "outputs": [f"counts_{number % 5}"], "run_facets": facets}
    return e.whole_run(f"step_{number % 5}", at=_at(number), **parts)


LONG_HISTORIES = {
    one.__name__: one
    for one in (
        new_partition,
        new_partition_with_a_symlink,
        table_replaced_by_rename,
        table_replaced_with_a_dated_backup,
        table_replaced_from_a_new_name,
        new_work_table,
        child_of_a_silent_parent,
    )
}

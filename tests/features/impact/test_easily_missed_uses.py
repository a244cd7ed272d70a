"""Uses of a table that no plain edge shows, and jobs that only seem to use one."""

import pytest

from tests.support import events as e
from tests.support.lineage_api import load
from tests.support.warehouse import ORDERS

FAILS = "would_fail"
VIEW = e.facet(datasetType="VIEW")


def verdict(warehouse, text, **params):
    return warehouse.impact(text, **params)["verdict"]


def test_since_keeps_an_old_view_that_is_still_read(trino):
    view = trino.table("v", "note text")
    trino.query("CREATE VIEW db.s.v AS SELECT note FROM db.s.orders", outputs=[view])
    next(trino.clock)
    since = e.time(next(trino.clock))
    trino.query("SELECT note FROM db.s.v", [trino.table("v", "note")])
    assert verdict(trino, "v.note", since=since) == "affected"
    assert verdict(trino, "orders.note", since=since) == "affected"


def test_a_failed_rerun_of_a_job_that_lists_no_input_is_answered(pg):
    sql = "INSERT INTO u SELECT total FROM db.s.orders"
    for end in ("COMPLETE", "FAIL"):
        pg.run("fill", sql, inputs=[], outputs=[pg.table("u", "total int")], end=end)
    assert verdict(pg, "orders.total") == "affected"


def test_a_spark_temp_view_named_like_its_table_does_not_clear_a_reported_column(pg):
    report = pg.report(total=["orders.total", "orders.coupon"])
    output = pg.table("u", "total int", columnLineage=report)
    sql = "INSERT INTO db.s.u SELECT total FROM orders"
    pg.run("task", sql, outputs=[output])
    assert verdict(pg, "orders.coupon") == "safe"
    spark = "https://github.com/OpenLineage/OpenLineage/tree/1.52.0/integration/spark"
    pg.run("spark", sql, outputs=[output], producer=spark)
    assert verdict(pg, "orders.coupon") == "unknown"


def test_a_known_view_does_not_hide_a_scan_behind_an_unknown_view(trino):
    view = trino.table("v", "id int")
    trino.query("CREATE VIEW db.s.v AS SELECT id FROM db.s.orders", outputs=[view])
    report = trino.report(["orders.id", "orders.status"], id=["v.id"])
    sql = "INSERT INTO db.s.u SELECT v.id FROM db.s.v JOIN db.s.old_view o ON o.id = v.id"
    trino.query(sql, ["v", "old_view"], [trino.table("u", "id int", columnLineage=report)])
    assert verdict(trino, "orders.status") != "safe"


def test_an_export_whose_input_is_not_listed_reads_the_table_that_it_names(pg):
    file = e.dataset("exports/orders.csv", namespace=f"s3://bucket{pg.number}")
    error = {"errorMessage": "no parse", "task": "SELECT total FROM db.s.exported"}
    load(pg.server, e.dataset_event(pg.table("exported", ORDERS)))
    failure = {"extractionError": e.facet(failedTasks=1, errors=[error])}
    pg.run("export", error["task"], inputs=[], outputs=[file], run_facets=failure)
    assert verdict(pg, "exported.total") == "affected"


def test_a_name_in_sql_that_fits_two_servers_is_safe_on_neither(pg, trino):
    for warehouse in (pg, trino):
        load(pg.server, e.dataset_event(warehouse.table("twin", "id int")))
    pg.run("report", "SELECT id FROM db.s.twin", inputs=[])
    assert {verdict(pg, "twin.id"), verdict(trino, "twin.id")} == {"affected", "unknown"}


def test_sql_alone_finds_a_bigquery_table_whose_project_has_a_hyphen(pg):
    source = e.dataset("my-shop.sales.carts", "id int", namespace="bigquery")
    load(pg.server, e.dataset_event(source))
    sql = "INSERT INTO `my-shop.sales.u` SELECT id FROM `my-shop.sales.carts`"
    pg.run("bq", sql, [], [e.dataset("my-shop.sales.u", "id int", namespace="bigquery")])
    answer = pg.server.get("/api/v2/impact", node="dataset:bigquery:my-shop.sales.carts")
    assert answer["verdict"] != "safe"


def test_adding_a_column_breaks_an_insert_of_a_star(pg):
    pg.run("copy", "INSERT INTO c SELECT * FROM orders", outputs=[pg.table("c", ORDERS)])
    assert pg.gate("ALTER TABLE db.s.orders ADD COLUMN phone text")["verdict"] != "safe"


def test_a_delete_reaches_a_view_that_a_dataset_event_describes(pg):
    view = pg.table("v", "id int", datasetType=VIEW, columnLineage=pg.report(id=["orders.id"]))
    load(pg.server, e.dataset_event(view))
    pg.run("use", "INSERT INTO u SELECT id FROM v", ["v"], [pg.table("u", "id int")])
    assert pg.gate("TRUNCATE TABLE db.s.orders")["verdict"] != "safe"


def test_a_job_needs_what_it_selects_from_a_table_that_it_also_writes(pg):
    sql = "DELETE FROM orders WHERE id < 0; SELECT sum(total) FROM orders"
    pg.run("clean", sql, outputs=["orders"])
    assert verdict(pg, "orders.total") != "safe"


def test_unparsed_sql_on_a_table_listed_only_as_output_is_unknown(pg):
    sql = "DO $$ BEGIN UPDATE orders SET total = 0 WHERE status = 'void'; END $$"
    pg.run("void", sql, inputs=[], outputs=["orders"])
    assert verdict(pg, "orders.status") != "safe"


def test_a_star_into_an_unlisted_output_uses_the_column(pg):
    sql = "INSERT INTO u SELECT id FROM orders; CREATE TABLE backup AS SELECT * FROM orders"
    pg.run("two", sql, outputs=[pg.table("u", "id int")])
    assert verdict(pg, "orders.note") != "safe"


def test_a_partial_report_is_unknown_beside_sql_that_does_not_explain_it(pg):
    output = pg.table("u", "id int, other text", columnLineage=pg.report(id=["orders.id"]))
    pg.run("part", "TRUNCATE TABLE u", outputs=[output])
    assert verdict(pg, "orders.note") == "unknown"


def test_a_partial_report_is_unknown_if_the_schema_came_in_another_event(pg):
    load(pg.server, e.dataset_event(pg.table("u", "id int, other text")))
    pg.run("part", outputs=[pg.table("u", columnLineage=pg.report(id=["orders.id"]))])
    assert verdict(pg, "orders.note") == "unknown"


def test_a_partial_lineage_facet_is_unknown(pg):
    source = {"namespace": pg.namespace, "name": "db.s.orders", "type": "DATASET"}
    facet = e.facet(inputs=[source], fields={"id": {"inputs": [{**source, "field": "id"}]}})
    pg.run("part", outputs=[pg.table("u", "id int, other text", lineage=facet)])
    assert verdict(pg, "orders.note") == "unknown"


def test_an_input_that_a_lineage_facet_leaves_out_is_still_read(pg):
    facet = e.facet(inputs=[{"namespace": pg.namespace, "name": "db.s.other", "type": "DATASET"}])
    pg.run("job", inputs=["orders", "other"], outputs=[pg.table("u", "id int", lineage=facet)])
    assert verdict(pg, "orders.note") == "unknown"


def test_a_refresh_does_not_define_a_materialized_view(pg):
    view = pg.table("mv", "id int", datasetType=VIEW)
    load(pg.server, e.dataset_event(view))
    assert verdict(pg, "orders.note") == "unknown"
    pg.run("refresh", "REFRESH MATERIALIZED VIEW mv", inputs=[], outputs=[view])
    assert verdict(pg, "orders.note") == "unknown"


def test_a_postgres_view_follows_a_renamed_column(pg):
    pg.run(
        "define", "CREATE VIEW v AS SELECT note FROM orders", outputs=[pg.table("v", "note text")]
    )
    renamed = pg.table("orders", ORDERS.replace("note", "memo"))
    pg.run("migrate", "ALTER TABLE db.s.orders RENAME COLUMN note TO memo", [], [renamed])
    assert verdict(pg, "orders.memo") != "safe"


def test_a_task_keeps_the_select_that_trino_did_not_report(trino):
    insert = "INSERT INTO db.s.u SELECT id FROM db.s.orders"
    at, dag = next(trino.clock), f"dag{trino.number}"
    tables = {"inputs": [trino.table("orders")], "outputs": [trino.table("u", "id int")]}
    sql = f"{insert}; SELECT sum(total) FROM db.s.orders"
    load(trino.server, e.airflow_task(dag, "t", at=at, sql=sql, **tables))
    assert verdict(trino, "orders.total") == "affected"
    trino.query(insert, **tables, client_info=e.airflow_client_info(dag, "t", at), source="airflow")
    assert verdict(trino, "orders.total") == "affected"


def test_a_dbt_view_model_breaks_as_a_whole(pg):
    view = pg.table("v", "id int, note text", datasetType=VIEW)
    pg.run("model", "SELECT id, note FROM orders", outputs=[view])
    pg.run("use", "INSERT INTO u SELECT id FROM v", ["v"], [pg.table("u", "id int")])
    assert pg.consequences("orders.note").get("use") == [FAILS]


def test_a_view_made_beside_a_table_breaks_as_a_whole(pg):
    sql = "CREATE TABLE t AS SELECT id FROM orders; CREATE VIEW v AS SELECT id, note FROM orders"
    pg.run("define", sql, outputs=[pg.table("t", "id int"), pg.table("v", "id int, note text")])
    pg.run("use", "INSERT INTO u SELECT id FROM v", ["v"], [pg.table("u", "id int")])
    assert pg.consequences("orders.note").get("use") == [FAILS]


def test_compaction_uses_no_column(trino):
    trino.query("ALTER TABLE db.s.orders EXECUTE optimize", outputs=["orders"])
    assert verdict(trino, "orders.note") == "safe"


def test_complete_reports_for_two_outputs_clear_an_unused_column(pg):
    a = pg.table("a", "id int", columnLineage=pg.report(id=["orders.id"]))
    b = pg.table("b", "id int", columnLineage=pg.report(id=["other.id"]))
    pg.run("set", inputs=["orders", "other"], outputs=[a, b])
    assert verdict(pg, "orders.note") == "safe"


def test_a_trino_refresh_of_a_known_view_clears_an_unused_column(trino):
    view = trino.table("mv", "id int", columnLineage=trino.report(id=["orders.id"]))
    trino.query("CREATE MATERIALIZED VIEW db.s.mv AS SELECT id FROM db.s.orders", outputs=[view])
    trino.query("REFRESH MATERIALIZED VIEW db.s.mv", outputs=[view])
    assert verdict(trino, "orders.note") == "safe"


def test_a_data_test_uses_the_columns_of_its_assertions_or_any_if_one_names_none(pg):
    def run_tests(*assertions):
        checks = {"dataQualityAssertions": e.facet(assertions=assertions)}
        pg.run("test", inputs=[{**pg.table("orders"), "inputFacets": checks}])

    not_null = {"assertion": "not_null", "column": "id", "success": True}
    run_tests(not_null)
    assert (verdict(pg, "orders.id"), verdict(pg, "orders.note")) == ("affected", "safe")
    run_tests(not_null, {"assertion": "totals_add_up", "success": True})
    assert verdict(pg, "orders.note") == "unknown"


def test_posted_quality_results_leave_other_columns_safe(pg):
    results = {"dataset": pg.id("orders"), "checks": [{"name": "fresh", "passed": True}]}
    response = pg.server.http.post("/api/v2/quality", json=results)
    assert response.is_success, response.text
    assert verdict(pg, "orders.note") == "safe"


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("INSERT INTO db.s.u SELECT * FROM db.s.orders", "unknown"),
        ("CREATE TABLE db.s.u AS SELECT o.* FROM db.s.orders o", "unknown"),
        ("INSERT INTO db.s.u (note) SELECT note FROM db.s.orders", "affected"),
        ("INSERT INTO db.s.u (id) SELECT id FROM db.s.orders", "safe"),
    ],
)
def test_a_dropped_column_is_not_safe_where_a_star_took_it(pg, sql, expected):
    pg.run("copy", sql, outputs=[pg.table("u", ORDERS)])
    without_note = pg.table("orders", ORDERS.removesuffix(", note text"))
    load(pg.server, e.dataset_event(without_note, at=next(pg.clock)))
    assert verdict(pg, "orders.note") == expected

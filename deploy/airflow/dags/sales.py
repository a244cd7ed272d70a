"""Builds two tables from Trino's sample data, so that there is lineage to look at."""

from datetime import UTC, datetime

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import DAG, chain

STEPS = {
    "prepare": [
        "CREATE SCHEMA IF NOT EXISTS memory.sales",
        "DROP TABLE IF EXISTS memory.sales.by_segment",
        "DROP TABLE IF EXISTS memory.sales.orders",
    ],
    "orders": """
        CREATE TABLE memory.sales.orders AS
        SELECT o.orderkey, o.totalprice, c.mktsegment AS segment
        FROM tpch.tiny.orders o JOIN tpch.tiny.customer c ON c.custkey = o.custkey
    """,
    "by_segment": """
        CREATE TABLE memory.sales.by_segment AS
        SELECT segment, sum(totalprice) AS revenue FROM memory.sales.orders GROUP BY segment
    """,
}

with DAG(
    "sales",
    description=__doc__,
    schedule="@daily",
    start_date=datetime(2025, 1, 1, tzinfo=UTC),
    catchup=False,
):
    chain(
        *(
            SQLExecuteQueryOperator(task_id=name, conn_id="trino_default", sql=sql)
            for name, sql in STEPS.items()
        )
    )

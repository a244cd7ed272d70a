"""Loading ahead saves statements, and no guess changes an answer."""

import asyncio

import pytest

from gabo.features.impact.answer import Changed, impact
from gabo.graph.lookahead import Lookahead
from gabo.graph.names import resolve
from gabo.graph.traverse import WalkLimits
from gabo.graph.vertex import Vertex
from gabo.store.reads.query_plans import reading_by_index
from tests.support.lineage import Lineage
from tools.benchmark.impact import event, table

LEVELS, WIDTH = 12, 5


@pytest.fixture
async def levels(database):
    events = (event(level, place, WIDTH) for level in range(LEVELS) for place in range(WIDTH))
    await Lineage(database).send(*events)
    return database


async def ask(database, name, depth=100, nodes=5000):
    """Return the answer, and how many statements it took."""
    statements = []
    async with reading_by_index(database) as connection:
        changed = Changed(await resolve(connection, name))
        with connection.query_logger(statements.append):
            answer = await impact(connection, [changed], WalkLimits(depth, nodes), None)
            await asyncio.sleep(0)
    return answer, len(statements)


@pytest.mark.parametrize("column", ["", ".id", ".status"])
async def test_a_level_more_costs_at_most_three_statements(levels, column):
    await ask(levels, table(0, 0) + column)  # the driver looks up types once
    (near, few), (far, more) = [await ask(levels, table(n, 0) + column) for n in (6, 0)]
    assert [answer.datasets[-1].distance for answer in (near, far)] == [5, 11]
    assert more - few <= 3 * 6


@pytest.mark.parametrize("limits", [{}, {"depth": 3}, {"nodes": 12}])
async def test_the_answer_is_the_same_whatever_is_guessed(levels, monkeypatch, limits):
    async with levels.reading() as connection:
        nodes = [id_ for (id_,) in await connection.fetch("SELECT node_id FROM dataset")]
    names = [table(0, 0) + column for column in ("", ".id", ".status", ".value_a")]
    expected = [(await ask(levels, name, **limits))[0] for name in names]
    assert all(answer.datasets for answer in expected)

    for guess in ([], [Vertex.field(node, column) for node in nodes for column in (None, "id")]):

        async def guessing(*_, guess=guess):
            return guess

        monkeypatch.setattr(Lookahead, "guess", guessing)
        assert [(await ask(levels, name, **limits))[0] for name in names] == expected

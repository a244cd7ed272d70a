"""Schemathesis, seeded, over every route in the description that the running server gives."""

import os
from functools import partial
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from gabo.app import specification
from tests.support.marquez_catalog import define, load_recent_demo, real_parameters
from tests.support.server import start_server

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
# Deletes come last, so that the other routes still find something.
OPERATIONS = sorted(
    ((method, path) for path, methods in specification()["paths"].items() for method in methods),
    key=lambda operation: (operation[0] != "get", operation[0] == "delete", -len(operation[1])),
)


@pytest.fixture(scope="module")
def fuzzed(new_database):
    with start_server(new_database()) as server:
        load_recent_demo(server)
        define(server, "made")
        yield (
            server,
            schemathesis.openapi.from_dict(server.get("/api/openapi.json")),
            real_parameters(server),
        )


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_no_request_gets_a_5xx_or_an_answer_that_breaks_the_description(fuzzed, method, path):
    server, schema, real = fuzzed
    operation = schema[path][method]
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])
    required = {p.name for p in operation.iter_parameters() if p.is_required}

    def check(case):
        headers = {"Authorization": f"Bearer {server.token}"}
        case.call_and_validate(server.url, headers=headers, checks=CHECKS, timeout=120)

    @seed(5)
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def fuzz(case):
        check(case)
        if not any(required & parameters.keys() for parameters in real):
            return
        for parameters in real:
            for part in (case.path_parameters, case.query):
                if isinstance(part, dict):
                    spell = partial(quote, safe="") if part is case.path_parameters else str
                    wanted = part.keys() & required & parameters.keys()
                    part.update({name: spell(parameters[name]) for name in wanted})
            check(case)

    fuzz()

"""schemathesis over the whole OpenAPI schema. CHROMALEX_FUZZ_EXAMPLES asks for a longer run."""

import os
import random
from collections import defaultdict
from contextlib import suppress
from urllib.parse import urlencode

import pytest
import schemathesis
from hypothesis import Phase, assume, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import not_a_server_error
from schemathesis.core.control import SkipTest
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from chromalex.service.store.sources import Sources
from tests.servers import Server
from tests.service import working
from tests.service.test_kills import REQUESTS
from tests.stored.test_stored import SCHEMAS, restore

EXAMPLES = int(os.environ.get("CHROMALEX_FUZZ_EXAMPLES", 10))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
LANGUAGES = ["wcs-31", "wcs-44", "marjieh-russian", "optimum-2"]
# The HTTP parser hangs up on a longer address, before the service sees it.
LONGEST_QUERY = 60_000


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """On a home that holds one of everything."""
    home = tmp_path_factory.mktemp("fuzzed")
    stored = restore(SCHEMAS[-1], home)
    with Server(home) as running:
        running.ids = defaultdict(list, languages=list(LANGUAGES))
        for _, collection, name, *rest in (path.split("/") for path in stored):
            running.ids[collection].append(name)
            running.ids["sessions"] += rest[1:]
        yield running


def use_real_ids(case, ids, rng):
    """A random id is only ever a 404, so most are swapped for ones that exist."""
    in_path = {"id": case.path.split("/")[3], "link": "participate", "key": "sessions"}
    in_body = {"language": "languages", "a": "languages", "b": "languages", "dataset": "datasets"}
    for fields, collections in ((case.path_parameters, in_path), (case.body, in_body)):
        for name, collection in collections.items():
            if (
                isinstance(fields, dict)
                and isinstance(fields.get(name), str)
                and ids[collection]
                and rng.random() < 0.9
            ):
                fields[name] = rng.choice(ids[collection])


def check(case, server, wait):
    """Gives the status. A job that it starts has `wait` seconds to fail."""
    response = case.call_and_validate(checks=CHECKS, timeout=100)
    if response.status_code == 202:
        path = f"/jobs/{response.json().get('job') or response.json()['id']}"
        job = server.client.get(path, params={"wait": wait}).json()
        server.client.delete(path)
        assert "server's log" not in (job["error"] or ""), job["request"]
    return response.status_code


def operations_of(server):
    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
    operations = [each.ok() for each in schema.get_all_operations()]
    assert len(operations) > 50
    assert schema.raw_schema["components"]["schemas"]["ExperimentFit"]["properties"]["job"]["description"]
    return operations


def fuzz(operation, mode, count, use):
    # One operation stands for every kind of job.
    @settings(
        max_examples=count * (5 if operation.label == "POST /api/v1/jobs" else 1), phases=[Phase.generate]
    )
    @given(operation.as_strategy(generation_mode=mode))
    def each(case):
        assume(len(urlencode(case.query or {}, doseq=True, errors="replace")) < LONGEST_QUERY)
        use(case)

    # An operation that takes no input, or only free text, cannot be given a wrong one.
    with suppress(*(SkipTest, Unsatisfiable) if mode.is_negative else ()):
        each()


@pytest.mark.timeout(24 * EXAMPLES)
@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@pytest.mark.parametrize("count", [3, pytest.param(EXAMPLES, marks=pytest.mark.slow)])
def test_no_server_error_and_no_response_off_its_schema(mode, count, server, subtests):
    def use(case):
        if case.method not in ("DELETE", "PATCH"):
            use_real_ids(case, server.ids, random.Random(repr((case.path_parameters, case.query, case.body))))
        check(case, server, EXAMPLES / 100)

    for operation in operations_of(server):
        with subtests.test(operation.label):
            fuzz(operation, mode, count, use)
    assert "Traceback" not in server.log(), server.log()[-6000:]


def variations(operation, made):
    """Gives the operation's working request, and then that with each choice or random field in turn."""
    in_path, query, body = working.working_request(operation.label, made)
    cases, found = [], {"": (query, body)}
    for parameter in operation.definition.raw.get("parameters", ()):
        for choice in parameter["schema"].get("enum", ()):
            found[repr((parameter["name"], choice))] = query | {parameter["name"]: choice}, body
    fuzz(operation, schemathesis.GenerationMode.POSITIVE, EXAMPLES, cases.append)
    for case in cases:
        fields = case.body if isinstance(case.body, dict) else {}
        if operation.label == "POST /api/v1/jobs":
            body = {"kind": fields["kind"], **REQUESTS[fields["kind"]]}
        for name, value in (case.query or {}).items():
            found[repr((name, value))] = query | {name: value}, body
        for name, value in fields.items():
            found[repr((body.get("kind"), name, value))] = query, body | {name: value}
    for query, body in found.values():
        sent = {"body": body, "media_type": operation.body[0].media_type} if operation.body else {}
        yield operation.Case(path_parameters=in_path, query=query, **sent)


def removals_last(operation):
    """Among them, a part goes before its whole."""
    removes = operation.method.upper() == "DELETE" or operation.path.endswith("withdrawals")
    return removes, -len(operation.path) * removes


@pytest.mark.slow
@pytest.mark.timeout(200 * EXAMPLES)
def test_no_one_field_breaks_a_request_that_works(source_data, tmp_path, subtests):
    """A request that is random throughout is nearly always refused before any analysis sees it."""
    restore(SCHEMAS[-1], tmp_path)
    Sources(tmp_path).add(source_data)
    with Server(tmp_path) as server:
        made = working.prepare(server.client, source_data)
        for operation in sorted(operations_of(server), key=removals_last):
            for place, case in enumerate(variations(operation, made)):
                with subtests.test(operation.label):
                    assert check(case, server, wait=1) < 300 or place, (
                        f"{operation.label} needs a working request"
                    )
        assert "Traceback" not in server.log(), server.log()[-6000:]

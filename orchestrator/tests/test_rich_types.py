"""Any JSON value, unions and `fixed`, through every adapter that declares them.

Each lowering convention needs its own build, so a short run uses JSON's for every library that
supports `any`. `make fuzz` tests each library with its own convention, and on random schemas too.
"""

import functools
import re
import tomllib

import pytest

import fuzz
import harness
from serdemark import paths
from serdemark.data import dataset
from serdemark.data.trimming import without_features
from serdemark.runner import output_checks, verification
from serdemark.runner.benchmark import rounding_reason
from test_fuzz import SEEDS, findings

pytestmark = pytest.mark.slow

RICH = dataset.load(paths.SCHEMA / "check" / "richtypes")
RANDOM = [fuzz.rich_dataset(seed) for seed in SEEDS] if harness.IS_EXHAUSTIVE else []
DATASETS = {data.name: data for data in (RICH, *RANDOM)}
LIBRARY_IDS = [
    name
    for name in harness.library_ids()
    if harness.lookup(name)[1].extra_types and (harness.IS_EXHAUSTIVE or "+" not in name)
]
LIMITS = tomllib.loads((harness.TESTS / "limits" / "rich.toml").read_text(encoding="utf-8"))


@functools.cache
def payload_for(name, library_id):
    library = harness.lookup(library_id)[1]
    is_shared = library.supports("any") and not harness.IS_EXHAUSTIVE
    format_name = "json" if is_shared else library.format
    payload = DATASETS[name].payload(1, "whole", format_name, library.supports("union"))
    return without_features(payload, library.cannot)


@pytest.mark.parametrize("library_id", LIBRARY_IDS)
@pytest.mark.parametrize("name", DATASETS)
def test_rich_types_round_trip(name, library_id):
    worker, library = harness.lookup(library_id)
    payload = payload_for(name, library_id)
    if reason := rounding_reason(worker, payload):
        pytest.skip(reason)

    def together(other):
        other_id = worker.id_of(other)
        return other_id in LIBRARY_IDS and payload_for(name, other_id).schema == payload.schema

    program = harness.build(library_id, payload.schema, together, optimize=False)
    problems = [text for api in library.apis for text in findings(program, library, api, payload)]
    known = LIMITS.get(library_id.split("+")[0], [])
    assert [text for text in problems if not any(re.search(limit, text) for limit in known)] == []
    if library.format == "json" and not problems:
        with harness.start(program, library, payload) as client:
            outputs = verification.to_bytes(verification.encode(client, payload).data)
        assert output_checks.json_mismatch("json", payload, outputs) == ""

"""Random schemas and values, through the generators and every real worker.

`make fuzz SEED=100 COUNT=20` tests more of them, through every API. A library that lacks a feature
is tested on the rest of the schema. `limits/fuzz.toml` lists the changes that each library is known
to make.
"""

import functools
import os
import re
import tomllib

import pytest

import fuzz
import harness
from serdemark.data.schema import FEATURES, Array, Field, Map, Ref, Scalar, Schema
from serdemark.data.trimming import without_features
from serdemark.runner import verification
from serdemark.runner.client import LibraryError
from serdemark.runner.protocol import Timed

pytestmark = pytest.mark.slow

NOT_TABLE = "not-table"
FIRST_SEED = int(os.environ.get("SERDEMARK_FUZZ_SEED", "1"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SERDEMARK_FUZZ_COUNT", "1")))
LIBRARY_IDS = harness.library_ids()
LIMITS = tomllib.loads((harness.TESTS / "limits" / "fuzz.toml").read_text(encoding="utf-8"))


def verify(program, library, api, payload):
    """Raise unless the values round-trip, and a format with names preserves their keys."""
    with harness.start(program, library, payload, api, "included") as client:
        data = verification.encode(client, payload).data
        harness.verify_keys(library, payload, data)
        verification.decode(client, payload, data)
        operations = program.worker.operations_of(library, api)
        for operation in operations:
            client.ask(Timed, "time", operation=operation, samples=1, batch=len(payload.values))
        verification.check_last(client, payload, operations)


def findings(program, library, api, payload):
    """Return what a library changed or refused. Any other error is raised."""
    try:
        verify(program, library, api, payload)
    except verification.LossyError as error:
        return [f"{api}: {change}" for change in error.changes]
    except LibraryError as error:
        if (reason := library.refusal(str(error))) is None:
            raise
        return [f"{api}: {reason}"]
    return []


@functools.cache
def payload_for(seed, library_id):
    """Return the payload without unsupported features. Short runs share one to save builds."""
    worker, library = harness.lookup(library_id)
    full = fuzz.payload(seed)
    unsupported = set(library.cannot)
    if not harness.IS_EXHAUSTIVE and library.unsupported_reason(full.schema):
        unsupported |= {name for lib in worker.libraries.values() for name in lib.cannot} - {
            NOT_TABLE
        }
    if NOT_TABLE in unsupported:
        return without_features(fuzz.first_record(full), unsupported)
    return without_features(full, unsupported)


@pytest.mark.parametrize("library_id", LIBRARY_IDS)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_schema_round_trips(seed, library_id):
    worker, library = harness.lookup(library_id)
    payload = payload_for(seed, library_id)

    def together(other):
        other_id = worker.id_of(other)
        return other_id in LIBRARY_IDS and payload_for(seed, other_id).schema == payload.schema

    program = harness.build(library_id, payload.schema, together, optimize=False)
    apis = library.apis if harness.IS_EXHAUSTIVE else library.apis[:1]
    problems = [text for api in apis for text in findings(program, library, api, payload)]
    known = LIMITS.get(library_id, [])
    assert [text for text in problems if not any(re.search(limit, text) for limit in known)] == []


def test_every_feature_is_in_some_tested_schema():
    schemas = [harness.ALL_TYPES_DATASET.schema, *(fuzz.payload(seed).schema for seed in range(30))]
    used = {name for schema in schemas for name in schema.features()}
    assert FEATURES.keys() - used == {"list-cycle", "wide-record", "decimal-column"}


@pytest.mark.parametrize(
    ("back_reference", "is_cycle"),
    [(Array(Ref("A")), True), (Map(Ref("A")), False), (Array(Ref("B")), False)],
)
def test_only_records_that_list_each_other_are_a_list_cycle(back_reference, is_cycle):
    records = {
        "B": (Field("x", "x", back_reference, 1),),
        "A": (Field("x", "x", Array(Ref("B")), 1),),
    }
    assert ("list-cycle" in Schema("A", records).features()) == is_cycle


@pytest.mark.parametrize(("count", "wide"), [(249, False), (250, True)])
def test_a_wide_record_is_a_feature(count, wide):
    fields = tuple(
        Field(f"c{index}", f"c{index}", Scalar("bool"), index + 1) for index in range(count)
    )
    assert ("wide-record" in Schema("Row", {"Row": fields}).features()) == wide

"""Every adapter, through every API, on the schema that uses every type.

`limits/LANGUAGE.toml` lists each library's known limitations. Its table, or for one API the table
"NAME:API", has `refuses` (reasons) and `lossy` (field = decoded value). A library that lacks a
feature is tested on the rest of the schema; `test_cannot.py` tests the feature itself.
"""

import tomllib

import pytest

import harness
from serdemark.data.dataset import Payload
from serdemark.runner import verification
from serdemark.runner.client import LibraryError
from serdemark.runner.protocol import Timed

CASES = [(name, api) for name in harness.library_ids() for api in harness.lookup(name)[1].apis]


def round_trip(program, library, api, payload):
    with harness.start(program, library, payload, api) as client:
        harness.verify_keys(library, payload, verification.round_trip(client, payload))
        operations = program.worker.operations_of(library, api)
        for operation in operations:
            batch = 2 * len(payload.values)
            timed = client.ask(Timed, "time", operation=operation, samples=3, batch=batch)
            assert len(timed.ns) == 3 and min(timed.ns) > 0
        verification.check_last(client, payload, operations)
        verification.round_trip(client, payload)
        for operation in operations:
            calls = {"samples": 2, "batch": len(payload.values), "singly": 1}
            assert len(client.ask(Timed, "time", operation=operation, **calls).ns) == batch
        verification.check_last(client, payload, operations)


def find_limits(program, library, api, payload, observed):
    """Record limitations in `observed`, bisecting on failure so that none hides another."""
    try:
        return round_trip(program, library, api, payload)
    except verification.LossyError as error:
        for change in error.changes:
            observed.setdefault("lossy", {}).setdefault(change.field, change.got)
    except LibraryError as error:
        reason = library.refusal(str(error))
        if reason is None:
            raise
        if len(payload.values) == 1 and reason not in observed.setdefault("refuses", []):
            observed["refuses"].append(reason)
    if half := len(payload.values) // 2:
        for values in (payload.values[:half], payload.values[half:]):
            find_limits(program, library, api, Payload(payload.schema, values), observed)
    return None


@pytest.mark.parametrize(("library_id", "api"), CASES)
def test_round_trip_of_every_type(library_id, api):
    worker, library = harness.lookup(library_id)
    payload = harness.all_types_for(library)
    program = harness.build(library_id, payload.schema, harness.shares_build_with(library))

    observed = {}
    find_limits(program, library, api, payload, observed)

    limits = tomllib.loads((harness.TESTS / "limits" / f"{worker.language}.toml").read_text())
    names = (f"{library.name}:{api}", library.name, library.name.split("+")[0])
    assert observed == next((limits[name] for name in names if name in limits), {})

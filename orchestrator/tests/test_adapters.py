"""Every adapter, through every API, on the schema that uses every type.

`limits/LANGUAGE.toml` pins what a library truly cannot do. Its table, or for one API the table
"NAME:API", holds `refuses` (reasons) and `lossy` (field = what came back).
A library that cannot express a feature is tried on the rest of the schema; `test_cannot.py`
tries the feature itself.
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
        operations = library.operations_through(api)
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


def find_limits(program, library, api, payload, found):
    """Try the values together, and where that fails by halves, so that none hides another."""
    try:
        return round_trip(program, library, api, payload)
    except verification.LossyError as error:
        for change in error.changes:
            found.setdefault("lossy", {}).setdefault(change.field, change.got)
    except LibraryError as error:
        reason = library.refusal(str(error))
        if reason is None:
            raise
        if len(payload.values) == 1 and reason not in found.setdefault("refuses", []):
            found["refuses"].append(reason)
    if half := len(payload.values) // 2:
        for values in (payload.values[:half], payload.values[half:]):
            find_limits(program, library, api, Payload(payload.schema, values), found)
    return None


@pytest.mark.parametrize(("library_id", "api"), CASES)
def test_round_trip_of_every_type(library_id, api):
    worker, library = harness.lookup(library_id)
    payload = harness.all_types_for(library)
    program = harness.build(library_id, payload.schema, harness.shares_build_with(library))

    found = {}
    find_limits(program, library, api, payload, found)

    limits = tomllib.loads((harness.TESTS / "limits" / f"{worker.language}.toml").read_text())
    names = (f"{library.name}:{api}", library.name, library.name.split("+")[0])
    assert found == next((limits[name] for name in names if name in limits), {})

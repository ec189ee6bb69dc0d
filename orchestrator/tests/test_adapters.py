"""Every adapter, through every API, on the schema that uses every type.

`limits/LANGUAGE.toml` pins what a library truly cannot do. Its table, or for one API the table
"NAME:API", holds `cannot` (features), `refuses` (reasons) and `lossy` (field = what came back).
A library that cannot express a feature is tried on the rest of the schema.
"""

import tomllib

import pytest

import harness
from serdemark.datasets.dataset import Payload
from serdemark.measure import proof
from serdemark.measure.channel import LibraryError
from serdemark.measure.protocol import Timed

CASES = [(name, api) for name in harness.library_ids() for api in harness.lookup(name)[1].apis]


def round_trip(program, library, api, payload):
    with harness.start(program, library, payload, api) as channel:
        proof.decode(channel, payload, proof.encode(channel, payload).data)
        operations = library.operations_through(api)
        for operation in operations:
            batch = 2 * len(payload.values)
            timed = channel.ask(Timed, "time", operation=operation, samples=3, batch=batch)
            assert len(timed.ns) == 3 and min(timed.ns) > 0
        proof.check_last(channel, payload, operations)


def find_limits(program, library, api, payload, found):
    """Try the values together, and where that fails by halves, so that none hides another."""
    try:
        return round_trip(program, library, api, payload)
    except proof.LossyError as error:
        for change in error.changes:
            found.setdefault("lossy", {}).setdefault(change.field, change.returned)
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

    found = {"cannot": sorted(library.cannot)} if library.cannot else {}
    find_limits(program, library, api, payload, found)

    limits = tomllib.loads((harness.TESTS / "limits" / f"{worker.language}.toml").read_text())
    names = (f"{library.name}:{api}", library.name, library.name.split("+")[0])
    assert found == next((limits[name] for name in names if name in limits), {})

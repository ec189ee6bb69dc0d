"""Can the worker read and spell every type?"""

from functools import cache

from serdemark import paths
from serdemark.conformance.rules import examined
from serdemark.datasets import dataset
from serdemark.datasets.dataset import Payload
from serdemark.datasets.trimming import without
from serdemark.measure import proof
from serdemark.measure.channel import LibraryError
from serdemark.measure.party import Party
from serdemark.workers.manifest import Library

ALL_TYPES = paths.SCHEMA / "check" / "alltypes"


def all_types_for(library: Library) -> Payload:
    """Return values of every type, less the fields that a library declares it cannot express."""
    return without(_all_types(), library.cannot)


@cache
def _all_types() -> Payload:
    return dataset.load(ALL_TYPES).payload()


def check(party: Party, payload: Payload) -> str | None:
    """Return what the library changed or refused, if anything: a run would say so in its row."""
    with examined(party, payload) as (channel, _):
        try:
            proof.decode(channel, payload, proof.encode(channel, payload).data)
        except proof.LossyError as error:
            return f"lossy on extreme values, {error}"
        except LibraryError as error:
            if reason := party.library.refusal(str(error)):
                return f"refuses some extreme values: {reason}"
            raise
    return None

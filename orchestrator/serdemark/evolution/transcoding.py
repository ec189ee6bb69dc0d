"""Have a library read messages in the user's schema, and write what it read in the same schema.

The driver decodes that output with the reference implementation, so a library needs no code for
the user's types. A transcoder loads the schema at run time. A Protobuf library without one is built
for a generated schema, if that is equivalent on the wire.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from serdemark.compat.restarting_worker import NotTriedError, ReadResult
from serdemark.data import tokens
from serdemark.data.dataset import Dataset
from serdemark.data.schema import Field, Scalar, Schema
from serdemark.data.values import Value
from serdemark.evolution import trials
from serdemark.evolution.schema_pair import SchemaPair
from serdemark.runner import verification
from serdemark.runner.benchmark import Benchmark

_SCHEMA = Schema("Transcoded", {"Transcoded": (Field("data", "data", Scalar("bytes"), 1),)})
TRANSCODED = Dataset("transcoded", "", "", _SCHEMA, ({"data": b"\0"},), None)
"""The dataset that every transcoder is built for. Its one field holds the rewritten message."""

Outputs = dict[bytes, bytes | ReadResult]
"""For each message that a library was given, what it wrote or how it failed."""


def transcode(benchmark: Benchmark, pair: SchemaPair, messages: Sequence[bytes]) -> Outputs:
    """Read messages of the pair's writer with its reader's schema. May raise `NotTriedError`."""
    if benchmark.dataset is not TRANSCODED:
        return _through_generated_code(benchmark, messages)
    with tempfile.TemporaryDirectory() as folder:
        values = _decode_all(benchmark, messages, pair.save(Path(folder)))
    return {
        message: value if isinstance(value, ReadResult) else value["data"]
        for message, value in values.items()
    }


def _through_generated_code(benchmark: Benchmark, messages: Sequence[bytes]) -> Outputs:
    results = _decode_all(benchmark, messages, {})
    values = {message: value for message, value in results.items() if isinstance(value, dict)}
    for message, value in values.items():
        try:
            tokens.encode(benchmark.payload.schema, [value])
        except (TypeError, UnicodeError):
            results[message] = ReadResult("changed", "It reads a string that is not valid UTF-8.")
    readable = [message for message in values if isinstance(results[message], dict)]
    if not readable:
        return results
    payload = replace(benchmark.payload, values=tuple(map(values.get, readable)))
    with trials.start(replace(benchmark, payload=payload)) as worker:
        data = worker.write()
    if isinstance(data, ReadResult):
        raise NotTriedError(f"It could not write what it read: {data.detail}")
    return results | dict(zip(readable, verification.to_bytes(data), strict=True))


def _decode_all(
    benchmark: Benchmark, messages: Sequence[bytes], env: dict[str, str]
) -> dict[bytes, Value]:
    """Return the value that each message decodes to, or the failure."""
    results: dict[bytes, Value] = {}
    with trials.start(benchmark, is_stateless=True, **env) as worker:
        for message in dict.fromkeys(messages):
            result = trials.decode(worker, benchmark.payload.schema, [message])
            results[message] = result if isinstance(result, ReadResult) else result[0]
            if isinstance(result, ReadResult) and result.outcome == "not tried":
                if not result.threw:
                    raise NotTriedError(result.detail)
                # The library rejects the schemas themselves.
                return dict.fromkeys(messages, result._replace(outcome="refused"))
    return results

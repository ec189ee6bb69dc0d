"""Convert the documents of older run formats to the current records."""

import re
from contextlib import suppress
from typing import Any

from serdemark.records.events import Change, Event, Problem
from serdemark.spec import language_of, matches

_FIRST_CHANGE = re.compile(r"(.*?): gave (.*?), got back (.*?)(?:; it also changes .*)?", re.DOTALL)

# Formats 1 and 2 did not save these facts. They describe the libraries of those releases.
_USUAL_JSON = {
    "cpp": "nlohmann-json",
    "csharp": "system-text-json",
    "java": "jackson-json",
    "rust": "serde-json",
    **dict.fromkeys(("go", "node", "python"), "json"),
}
_UNSAFE = """
csharp/binaryformatter csharp/hyperion csharp/newtonsoft+type-names java/hessian java/kryo
java/kryo+no-references java/serializable python/pickle
"""
_FIXED_SCHEMA = """
cpp/boost-serialization cpp/cereal-binary cpp/cereal-json cpp/cereal-xml csharp/hyperion
csharp/memorypack csharp/mongodb-bson csharp/semicolon-text go/fxamacker-cbor+array go/gencode
go/msgp+array go/vmihailenco-msgpack+array java/fory+same-schema java/jackson-cbor*
java/jackson-json* java/jackson-msgpack* java/jackson-smile java/kryo* python/pyfory rust/bincode
rust/bitcode rust/postcard rust/rkyv rust/rmp-serde
"""
_UNCHECKED = """
cpp/cereal-json cpp/rapidjson* csharp/datacontract-json go/easyjson go/gogo go/jsoniter go/sonic
go/vtprotobuf java/dsl-json java/fastjson2 java/hessian java/protostuff*
"""


def add_library_facts(manifest: Any) -> None:
    """Add what a recommendation must know about the libraries. The reader reports damage."""
    with suppress(LookupError, TypeError, AttributeError):
        for language, worker in manifest["workers"].items():
            worker["usual_json"] = _USUAL_JSON.get(language)
        for name, library in manifest["libraries"].items():
            pinned = name.partition("@")[0]
            library["fixed_schema"] = matches(pinned, _FIXED_SCHEMA.split())
            if matches(pinned, _UNSAFE.split()):
                library["unsafe"] = "Untrusted input can make it run arbitrary code."
            if matches(pinned, _UNCHECKED.split()) and library.get("differs") is not None:
                library["differs"] = [*library["differs"], "unchecked"]


def name_runtimes(manifest: Any, interop: Any) -> None:
    """Add each benchmark's `runtime_name`, which format 1 lacks. The reader reports damage."""
    with suppress(LookupError, TypeError, AttributeError):
        ids = [planned["subject"] for planned in manifest["plan"]]
        for matrix in (interop or {}).get("matrices", []):
            ids += matrix["parties"]
        for benchmark_id in ids:
            worker = manifest["workers"].get(language_of(benchmark_id["library"]), {})
            titles = worker.get("runtimes", {})
            names = (name for name, title in titles.items() if title == benchmark_id["runtime"])
            benchmark_id["runtime_name"] = next(names, benchmark_id["runtime"])


def with_changes(event: Event) -> Event:
    """Add a lossy problem's `changes`, which format 1 saved only as a sentence."""
    if not (isinstance(event, Problem) and event.status == "lossy"):
        return event
    match = _FIRST_CHANGE.fullmatch(event.reason)
    changes = [Change(path=match[1], expected=match[2], got=match[3])] if match else []
    return event.model_copy(update={"changes": changes})


def with_fetch_failure(event: Event) -> Event:
    """Add a problem's `is_fetch_failure`, which formats 1 and 2 saved only as a sentence."""
    if isinstance(event, Problem) and event.reason.startswith("could not fetch "):
        return event.model_copy(update={"is_fetch_failure": True})
    return event

"""One library, its values, and the answer to each request."""

import gc
import sys
from functools import cached_property
from importlib import import_module
from time import perf_counter_ns
from typing import Any

from harness.adapter import Call, Codec
from harness.protocol import Reply, Request

from harness import timing, words


class Session:
    def __init__(self, adapter: str, library: str) -> None:
        self._adapter = adapter
        self._library = library
        self._api = "bytes"
        self._inputs: dict[str, list[Any]] = {}
        self._last: dict[str, Any] = {}

    def answer(self, request: Request) -> Reply:
        match request["request"]:
            case "hello":
                return {"protocol": 1, "runtime": sys.version.split()[0], **timing.measure_clock()}
            case "load":
                self._api = request["api"]
                self._inputs["from_plain"] = words.read(request["values"], int(request["count"]))
                if request["gc"] == "excluded":
                    gc.disable()
                return {}
            case "encode":
                return self._encode()
            case "decode":
                return self._decode(request["data"])
            case "time":
                samples, batch = int(request["samples"]), int(request["batch"])
                return self._time(request["operation"], samples, batch)
            case "last":
                return self._spell_last(request["operation"])
        raise ValueError(f"unknown request {request['request']}")

    @cached_property
    def _calls(self) -> dict[str, Call]:
        """Import the library and set it up."""
        codec: Codec = import_module(self._adapter).set_up(self._library)
        encode, decode = getattr(codec, self._api)
        return {
            "serialize": encode,
            "deserialize": decode,
            "from_plain": codec.from_plain,
            "to_plain": codec.to_plain,
        }

    def _encode(self) -> Reply:
        objects, outputs, first_ns = [], [], 0
        start = perf_counter_ns()
        for plain in self._inputs["from_plain"]:
            objects.append(self._calls["from_plain"](plain))
            outputs.append(self._calls["serialize"](objects[-1]))
            first_ns = first_ns or perf_counter_ns() - start
        self._inputs["serialize"] = objects
        return {"data": " ".join(map(_data_word, outputs)), "first_ns": first_ns}

    def _decode(self, data: str) -> Reply:
        raw = [bytes.fromhex(word[1:]) for word in data.split()]
        inputs: list[Any] = [item.decode() if self._api == "text" else item for item in raw]
        objects, results, first_ns = [], [], 0
        start = perf_counter_ns()
        for item in inputs:
            objects.append(self._calls["deserialize"](item))
            results.append(self._calls["to_plain"](objects[-1]))
            first_ns = first_ns or perf_counter_ns() - start
        self._inputs |= {"deserialize": inputs, "to_plain": objects}
        return {"values": words.spell(results), "first_ns": first_ns}

    def _time(self, operation: str, samples: int, batch: int) -> Reply:
        inputs, before = self._inputs[operation], timing.collections()
        times, self._last[operation] = timing.time_block(
            self._calls[operation], inputs * (batch // len(inputs)), samples, frees=gc.isenabled()
        )
        reply: Reply = {"ns": times, "collections": timing.collections() - before}
        if not gc.isenabled():
            gc.collect(0)
        return reply

    def _spell_last(self, operation: str) -> Reply:
        result, index = self._last[operation], len(self._inputs["from_plain"]) - 1
        if operation == "serialize":
            return {"index": index, "data": _data_word(result)}
        plain = result if operation == "to_plain" else self._calls["to_plain"](result)
        return {"index": index, "values": words.spell([plain])}


def _data_word(output: str | bytes) -> str:
    return "x" + (output.encode() if isinstance(output, str) else output).hex()

"""The request handlers for one library and its loaded values."""

import gc
import sys
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from time import perf_counter_ns
from typing import Any

from harness.adapter import Api, Call, Codec
from harness.protocol import Reply, Request

from harness import fresh, timing, tokens


class Session:
    def __init__(self, adapter: str, library: str) -> None:
        self._adapter = adapter
        self._library = library
        self._api_name = "bytes"
        self._values: list[Any] = []
        self._inputs: dict[str, list[Any]] = {}
        self._last: dict[str, Any] = {}

    def answer(self, request: Request) -> Reply:
        match request["request"]:
            case "hello":
                return {"protocol": 1, "runtime": sys.version.split()[0], **timing.measure_clock()}
            case "load":
                self._api_name = request["api"]
                self._values = tokens.read(request["values"], int(request["count"]))
                if request["gc"] == "excluded":
                    gc.disable()
                return {}
            case "encode":
                return self._encode(hold=request.get("hold") == "1")
            case "decode":
                return self._decode(request["data"], overwrite=request.get("overwrite") == "1")
            case "time":
                samples, batch = int(request["samples"]), int(request["batch"])
                singly = request.get("singly") == "1"
                return self._time(request["operation"], samples, batch, singly=singly)
            case "last":
                return self._last_result(request["operation"])
        raise ValueError(f"unknown request {request['request']}")

    @cached_property
    def _codec(self) -> Codec:
        """Import the library and set it up."""
        codec: Codec = import_module(self._adapter).set_up(self._library)
        return codec

    @cached_property
    def _api(self) -> Api:
        api: Api = getattr(self._codec, self._api_name)
        return api

    @cached_property
    def _calls(self) -> dict[str, Call]:
        codec = self._codec
        encode, decode = self._api
        from_plain, to_plain = codec.from_plain, codec.to_plain
        return {
            "serialize": encode,
            "deserialize": decode,
            "from_plain": from_plain,
            "to_plain": to_plain,
            "serialize_plain": lambda plain: encode(from_plain(plain)),
            "deserialize_plain": lambda data: to_plain(decode(data)),
        } | ({"open": codec.lazy.open} if codec.lazy else {})

    @cached_property
    def _factories(self) -> list[fresh.Factory]:
        return [fresh.factory(value) for value in self._values]

    def _encode(self, *, hold: bool) -> Reply:
        objects, outputs, first_ns = [], [], 0
        start = perf_counter_ns()
        codec, encode = self._codec, self._api.encode
        for plain in self._values:
            copy_start = perf_counter_ns()
            objects.append(codec.from_plain(plain))
            if not codec.generated:
                start += perf_counter_ns() - copy_start
            output = encode(objects[-1])
            first_ns = first_ns or perf_counter_ns() - start
            outputs.append(output if hold else _to_bytes(output))
        self._inputs["serialize"] = objects
        reply: Reply = {"data": " ".join(map(_data_token, outputs)), "first_ns": first_ns}
        return {**reply, "held": True} if hold else reply

    def _decode(self, data: str, *, overwrite: bool) -> Reply:
        raw = [bytes.fromhex(token[1:]) for token in data.split()]
        inputs: list[Any] = [item.decode() if self._api_name == "text" else item for item in raw]
        objects, results, first_ns = [], [], 0
        start = perf_counter_ns()
        codec, decode = self._codec, self._api.decode
        for item in inputs:
            objects.append(_decode_and_overwrite(decode, item) if overwrite else decode(item))
            decode_end = perf_counter_ns()
            results.append(codec.to_plain(objects[-1]))
            first_ns = first_ns or (perf_counter_ns() if codec.generated else decode_end) - start
        self._inputs |= dict.fromkeys(("deserialize", "open", "deserialize_plain"), inputs)
        self._inputs["to_plain"] = objects
        reply: Reply = {"values": tokens.write(results), "first_ns": first_ns}
        return {**reply, "overwritten": True} if overwrite else reply

    def _time(self, operation: str, samples: int, batch: int, *, singly: bool) -> Reply:
        before = timing.collections()
        call, make_batch = self._calls[operation], self._batches(operation, batch)
        times, self._last[operation] = (
            timing.time_singly(call, make_batch, samples)
            if singly
            else timing.time_block(call, make_batch, samples, frees=gc.isenabled())
        )
        reply: Reply = {"ns": times, "collections": timing.collections() - before}
        if not gc.isenabled():
            gc.collect(0)
        return reply

    def _batches(self, operation: str, batch: int) -> Callable[[], list[Any]]:
        """Return a function that builds one sample's inputs, with fresh strings where needed."""
        codec = self._codec
        factories = self._factories * (batch // len(self._values))
        if operation in ("from_plain", "serialize_plain"):
            return lambda: [make() for make in factories]
        # A generated message holds no str: its text was encoded when it was built.
        if operation == "serialize" and not codec.generated:
            return lambda: [codec.from_plain(make()) for make in factories]
        inputs = self._inputs[operation] * (batch // len(self._inputs[operation]))
        return lambda: inputs

    def _last_result(self, operation: str) -> Reply:
        codec, result, index = self._codec, self._last[operation], len(self._values) - 1
        match operation:
            case "serialize" | "serialize_plain":
                return {"index": index, "data": _data_token(result)}
            case "deserialize":
                result = codec.to_plain(result)
            case "open" if codec.lazy:
                result = codec.lazy.read_all(result)
            case "from_plain":
                result = codec.to_plain(self._api.decode(self._api.encode(result)))
        return {"index": index, "values": tokens.write([result])}


def _decode_and_overwrite(decode: Call, item: str | bytes) -> Any:
    """Decode from a mutable buffer and then overwrite it. Immutable inputs are always safe."""
    if isinstance(item, str):
        return decode(item)
    buffer = bytearray(item)
    try:
        result = decode(buffer)
    except TypeError:
        return decode(item)
    buffer[:] = bytes(byte ^ 0xFF for byte in item)
    return result


def _to_bytes(output: str | bytes) -> bytes:
    return output.encode() if isinstance(output, str) else bytes(output)


def _data_token(output: str | bytes) -> str:
    return "x" + _to_bytes(output).hex()

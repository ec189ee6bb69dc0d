"""Generate values that are valid for a JSON Schema, and that reach its extremes."""

import math
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rstr.xeger import Xeger

from serdemark.data.importers.json_schema.model import JSON_TYPES, JsonSchema, Shape
from serdemark.data.values import child

_FORMAT_EXAMPLES = {
    "date-time": "2024-02-29T23:59:59.123Z",
    "date": "2024-02-29",
    "time": "23:59:59Z",
    "duration": "PT1S",
    "email": "name@example.com",
    "uri": "https://example.com/a",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "byte": "AP8=",
}
_FORMAT_RANGES = {"int32": (-(2**31), 2**31 - 1), "int64": (-(2**63), 2**63 - 1)}
_WIDEST_RANGE = -(2**64), 2**64
_MAX_LENGTH = 100_000
_MAX_ITEMS = 1_000
_PATTERN_EXAMPLES = 5

Variation = tuple[str, Any]
"""A value, and the path of the part that it varies."""


class Generator:
    """Where the writer sets no limit to a length, it goes just past the `reader`'s greatest."""

    def __init__(self, reader: JsonSchema) -> None:
        self._long_string, self._long_array = (
            1 + int(max((node.get(keyword, 0) for node in reader.nodes), default=0))
            for keyword in ("maxLength", "maxItems")
        )
        self._simplest: dict[object, list[Any]] = {}
        self._varied: set[object] = set()
        self._patterns = Xeger(random.Random(0))

    def variations(self, shape: Shape, path: str) -> Iterator[Variation]:
        """Yield values for a shape, not all of them valid. A shape is varied at its first use."""
        if shape.key not in self._varied or not shape.types & {"object", "array"}:
            self._varied.add(shape.key)
            yield from self._candidates(shape, path, is_varied=True)
        else:
            yield from ((path, value) for value in (*self._simplest_of(shape), None))

    def _simplest_of(self, shape: Shape) -> list[Any]:
        """Return a list of one valid value, or an empty one."""
        key = shape.key, shape.is_nullable
        if key not in self._simplest:
            self._simplest[key] = []  # A value cannot hold itself.
            candidates = (value for _, value in self._candidates(shape, "", is_varied=False))
            for value in filter(shape.accepts, candidates):
                self._simplest[key] = [value]
                return [value]
            return self._simplest.pop(key)
        return self._simplest[key]

    def _candidates(self, shape: Shape, path: str, *, is_varied: bool) -> Iterator[Variation]:
        if shape.values is not None:
            yield from ((path, value) for value in shape.values)
        elif tags := shape.discriminator:
            for tag, node in tags.branches.items():
                branch = shape.narrowed([node])
                for inner_path, value in self._candidates(branch, path, is_varied=is_varied):
                    if isinstance(value, dict):
                        yield inner_path, value | {tags.key: tag}
        elif shape.choice:
            for branch in shape.branches():
                yield from self._candidates(branch, path, is_varied=is_varied)
        else:
            for kind in filter(shape.types.__contains__, JSON_TYPES):
                if kind == "object":
                    yield from self._objects(shape, path, is_varied)
                elif kind == "array":
                    yield from self._arrays(shape, path, is_varied)
                else:
                    yield from ((path, value) for value in self._scalars(shape, kind))
        yield path, None
        examples = [*shape.all("example"), *shape.all("default")]
        examples += [
            item for items in shape.all("examples") if type(items) is list for item in items
        ]
        yield from ((path, example) for example in examples if not isinstance(example, dict | list))

    def _objects(self, shape: Shape, path: str, is_varied: bool) -> Iterator[Variation]:
        def members(keys: list[str]) -> dict[str, Any]:
            return {key: value for key in keys for value in self._simplest_of(shape.value_at(key))}

        minimal = members(shape.required)
        yield path, minimal
        extra_keys = [
            f"key{number}" for number in range(1, 2 + int(shape.first("minProperties") or 0))
        ]
        extra_keys += [
            key for keys in shape.all("patternProperties") for key in self._matches([*keys])
        ]
        extra_keys = extra_keys if shape.has_other_keys else []
        for key in (
            dict.fromkeys([*shape.properties, *shape.required, *extra_keys]) if is_varied else ()
        ):
            key_path = f"{path}{{}}" if key in extra_keys else child(path, key)
            for inner_path, value in self.variations(shape.value_at(key), key_path):
                yield inner_path, minimal | {key: value}
        yield path, minimal | members([*shape.properties, *extra_keys])

    def _arrays(self, shape: Shape, path: str, is_varied: bool) -> Iterator[Variation]:
        tuples = (
            items for items in shape.all("prefixItems") + shape.all("items") if type(items) is list
        )
        prefix = [
            item
            for node in next(tuples, [])
            for item in self._simplest_of(shape.schema.shape(node))
        ]
        min_items = int(min(max(shape.all("minItems"), default=0), _MAX_ITEMS))
        if not min_items:
            yield path, []
        item_shape = shape.inner("items")
        simplest = self._simplest_of(item_shape)
        max_items = int(min([*shape.all("maxItems"), max(self._long_array, 2), _MAX_ITEMS]))
        for length in (min_items, max(min_items, max_items)):
            yield path, prefix + simplest * (length - len(prefix))
        for inner_path, item in self.variations(item_shape, f"{path}[]") if is_varied else ():
            yield inner_path, [*prefix, item, *simplest * (min_items - len(prefix) - 1)]

    def _scalars(self, shape: Shape, kind: str) -> list[Any]:
        if kind == "string":
            return self._strings(shape)
        if kind not in ("integer", "number"):
            return [False, True] if kind == "boolean" else []
        widest = _FORMAT_RANGES.get(str(shape.first("format")), _WIDEST_RANGE)
        low, high = shape.lower_bound.value, -shape.negated_upper_bound.value
        low, high = widest[0] if math.isinf(low) else low, widest[1] if math.isinf(high) else high
        if kind == "number":
            inside = [math.nextafter(low, high), math.nextafter(high, low)]
            return [0.5, low, high, *inside, (low + high) / 2, low + 0.5]
        step = int(shape.first("multipleOf") or 1) or 1
        first, last = -(-math.ceil(low) // step) * step, math.floor(high) // step * step
        return [step, 0, first, first + step, last, last - step]

    def _strings(self, shape: Shape) -> list[str]:
        if example := _FORMAT_EXAMPLES.get(str(shape.first("format"))):
            return [example, *self._matches(shape.all("pattern"))]
        min_length = int(min(max(shape.all("minLength"), default=0), _MAX_LENGTH))
        max_length = int(min([*shape.all("maxLength"), self._long_string, _MAX_LENGTH]))
        plain = ["a" * max(min_length, 1), "a" * min_length, "a" * max_length]
        return [*self._matches(shape.all("pattern")), *plain, "é 1".ljust(min_length, "?")]

    def _matches(self, patterns: list[str]) -> list[str]:
        strings: list[str] = []
        for pattern in patterns:
            with suppress(
                re.error, KeyError, ValueError, IndexError
            ):  # rstr lacks some constructs.
                strings += [self._patterns.xeger(pattern) for _ in range(_PATTERN_EXAMPLES)]
        return strings

"""Convert unions between plain dicts and fastavro's representation.

fastavro writes a (branch name, value) pair. It reads back the bare value, and returns a pair only
when the union has several record branches.
"""

from collections.abc import Callable
from typing import Any

from model.avro import UNIONS
from model.shapes import ROOT, SHAPES

_NAMES: dict[type, set[str]] = {
    bool: {"boolean"},
    int: {"int", "long"},
    float: {"float", "double"},
    str: {"string"},
    bytes: {"bytes"},
}
_PRIMITIVES = set().union(*_NAMES.values())


def from_plain(value: Any, name: str = ROOT) -> Any:
    if value is None or name not in UNIONS:
        return _copy(value, name, from_plain)
    [(key, item)] = _copy(value, name, from_plain).items()
    return next(branch for branch, branch_key in UNIONS[name].items() if branch_key == key), item


def to_plain(value: Any, name: str = ROOT) -> Any:
    if value is None or name not in UNIONS:
        return _copy(value, name, to_plain)
    keys = UNIONS[name]
    if not isinstance(value, tuple):
        matches = keys.keys() & _NAMES.get(type(value), keys.keys() - _PRIMITIVES)
        value = matches.pop(), value
    return _copy({keys[value[0]]: value[1]}, name, to_plain)


def _copy(value: Any, name: str, copy: Callable[[Any, str], Any]) -> Any:
    kind, detail = SHAPES[name]
    match kind:
        case _ if value is None:
            return None
        case "optional":
            return copy(value, detail)
        case "array":
            return [copy(item, detail) for item in value]
        case "map":
            return {key: copy(item, detail) for key, item in value.items()}
        case "record":
            return {key: copy(value[key], shape) for key, shape, _ in detail if key in value}
    return value

"""Make a value anew, with strings that no library has encoded yet.

CPython keeps the UTF-8 form of a str once a C extension has asked for it, so a second call on the
same object would skip that work. An ASCII str is its own UTF-8, and so can be shared.
"""

from collections.abc import Callable
from typing import Any

from model.shapes import LETTERS, ROOT, SHAPES

Factory = Callable[[], Any]


def factory(value: Any) -> Factory:
    return _factory(ROOT, value) or (lambda: value)


def _factory(name: str, value: Any) -> Factory | None:
    """Return None for a value that holds no text outside ASCII."""
    kind, detail = SHAPES[name]
    match kind:
        case _ if value is None:
            return None
        case "optional":
            return _factory(detail, value)
        case "any":
            return _factory(LETTERS[type(value)], value)
        case "string" if not value.isascii():
            return value.encode().decode  # type: ignore[no-any-return]
        case "record":
            return _copying(value, {key: _factory(own, value.get(key)) for key, own, _ in detail})
        case "array":
            return _copying(value, {at: _factory(detail, item) for at, item in enumerate(value)})
        case "map":
            make = _copying(value, {key: _factory(detail, item) for key, item in value.items()})
            return make if all(map(str.isascii, value)) else _with_new_keys(make or value.copy)
    return None


def _copying(container: Any, parts: dict[Any, Factory | None]) -> Factory | None:
    renewed = [(place, make) for place, make in parts.items() if make]

    def make_container() -> Any:
        copy = container.copy()
        for place, make in renewed:
            copy[place] = make()
        return copy

    return make_container if renewed else None


def _with_new_keys(make: Factory) -> Factory:
    return lambda: {key.encode().decode(): item for key, item in make().items()}

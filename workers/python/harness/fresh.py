"""Copy values so that their strings have no cached UTF-8 form.

CPython caches the UTF-8 form of a str once a C extension has requested it, so a second call on the
same object would skip that work. ASCII strings are already UTF-8, and can be shared.
"""

from collections.abc import Callable
from typing import Any

from model.shapes import LETTERS, ROOT, SHAPES

Factory = Callable[[], Any]


def factory(value: Any) -> Factory:
    return _factory(ROOT, value) or (lambda: value)


def _factory(name: str, value: Any) -> Factory | None:
    """Return a function that copies the value, or None if all of its text is ASCII."""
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
            return _copying(
                value, {key: _factory(shape, value.get(key)) for key, shape, _ in detail}
            )
        case "array":
            return _copying(
                value, {index: _factory(detail, item) for index, item in enumerate(value)}
            )
        case "map":
            make = _copying(value, {key: _factory(detail, item) for key, item in value.items()})
            return make if all(map(str.isascii, value)) else _with_new_keys(make or value.copy)
    return None


def _copying(container: Any, parts: dict[Any, Factory | None]) -> Factory | None:
    factories = [(key, make) for key, make in parts.items() if make]

    def make_container() -> Any:
        copy = container.copy()
        for key, make in factories:
            copy[key] = make()
        return copy

    return make_container if factories else None


def _with_new_keys(make: Factory) -> Factory:
    return lambda: {key.encode().decode(): item for key, item in make().items()}

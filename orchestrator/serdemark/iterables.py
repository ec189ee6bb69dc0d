"""Order-preserving operations on iterables."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")
_Key = TypeVar("_Key")


def unique(items: Iterable[_Item]) -> list[_Item]:
    return list(dict.fromkeys(items))


def group_by(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def of_type(items: Iterable[object], item_type: type[_Item]) -> list[_Item]:
    return [item for item in items if isinstance(item, item_type)]

"""Tell whether subschemas of two documents say the same, with their references followed."""

from collections.abc import Iterable
from typing import Any

from serdemark.data.importers.json_schema.model import (
    NAMED_SUBSCHEMAS,
    SUBSCHEMA_KEYWORDS,
    JsonSchema,
    Node,
    Shape,
)

_ALSO_COMPARED = {
    *("then", "else", "minContains", "maxContains", "exclusiveMinimum", "exclusiveMaximum"),
    *("default", "readOnly", "writeOnly", "contentEncoding"),
}
_UNRESOLVED = {"$dynamicRef", "$recursiveRef"}


def keywords(schema: JsonSchema, part: Node) -> set[str]:
    """Return the keywords of one part of a shape that bear on what its values are or mean."""
    return part.keys() & (schema.keywords | _ALSO_COMPARED)


def are_equal(writer: Shape, reader: Shape) -> bool:
    return _Comparison(writer.schema, reader.schema).shapes(writer, reader)


def has_same(writer: Shape, reader: JsonSchema, part: Node, names: Iterable[str]) -> bool:
    """Whether some part of the writer's shape agrees with the reader's part on these keywords."""
    names = set(names)
    return any(
        _Comparison(writer.schema, reader).parts(writer_part, part, names)
        for writer_part in writer.parts
    )


class _Comparison:
    def __init__(self, writer: JsonSchema, reader: JsonSchema) -> None:
        self._writer, self._reader = writer, reader
        self._assumed: set[tuple[int, int]] = set()

    def shapes(self, first: Shape, second: Shape) -> bool:
        left, right = (
            [part for part in shape.parts if keywords(shape.schema, part)]
            for shape in (first, second)
        )
        if first.is_nullable != second.is_nullable or len(left) != len(right):
            return False
        for left_part, right_part in zip(left, right, strict=True):
            if (pair := (id(left_part), id(right_part))) not in self._assumed:
                self._assumed.add(pair)
                names = keywords(self._writer, left_part) | keywords(self._reader, right_part)
                if not self.parts(left_part, right_part, names):
                    return False
        return True

    def parts(self, left: Node, right: Node, names: set[str]) -> bool:
        present = keywords(self._writer, left) & names
        if present != keywords(self._reader, right) & names or present & _UNRESOLVED:
            return False
        for name in present:
            if name == "discriminator":
                subtypes = self._writer.subtypes.get(id(left), {})
                if not self._named(subtypes, self._reader.subtypes.get(id(right), {})):
                    return False
                tags = self._writer.discriminator(left), self._reader.discriminator(right)
                first, second = (tag and (tag.key, list(tag.branches)) for tag in tags)
                is_equal = first == second
            elif name in NAMED_SUBSCHEMAS:
                is_equal = self._named(left[name], right[name])
            elif name in SUBSCHEMA_KEYWORDS:
                is_equal = self._subschemas(left[name], right[name])
            else:
                is_equal = repr(left[name]) == repr(right[name])  # Unlike ==, 1 is not True.
            if not is_equal:
                return False
        return True

    def _named(self, left: Node, right: Node) -> bool:
        return left.keys() == right.keys() and all(
            self._subschemas(left[key], right[key]) for key in left
        )

    def _subschemas(self, left: Any, right: Any) -> bool:
        if isinstance(left, list) and isinstance(right, list):
            return len(left) == len(right) and all(map(self._subschemas, left, right))
        if isinstance(left, dict | bool) and isinstance(right, dict | bool):
            return self.shapes(self._writer.shape(left), self._reader.shape(right))
        return bool(left == right)

"""Find the reader's keywords that the writer's schema does not guarantee.

A test message can show that a reader fails, but not that it never does. So each such keyword is a
finding that is `not tried`, unless a message turns it into an error.
"""

import math
from collections.abc import Iterator

from serdemark.data.importers.json_schema.model import Node, Shape
from serdemark.data.values import child
from serdemark.evolution.json_schema.equality import are_equal, has_same, keywords
from serdemark.evolution.verdicts import Finding, format_value

_NUMBERS = {"integer", "number"}
_LIMITS = {"Length": "string", "Items": "array", "Properties": "object"}
_WIDER_FORMATS = {("int32", "int64"), ("float", "double")}
_OPAQUE_KEYWORDS: dict[tuple[str, ...], set[str] | None] = {
    ("pattern",): {"string"},
    ("contentEncoding",): {"string"},
    ("multipleOf",): _NUMBERS,
    ("uniqueItems",): {"array"},
    ("contains", "minContains", "maxContains"): {"array"},
    ("propertyNames",): {"object"},
    ("dependencies",): {"object"},
    ("dependentRequired",): {"object"},
    ("dependentSchemas",): {"object"},
    ("if", "then", "else"): None,
    ("not",): None,
    ("$dynamicRef",): None,
    ("$recursiveRef",): None,
}
"""Keywords that hold only if the writer has the same, with the types that they constrain."""
_CHOICE_KEYWORDS = ("oneOf", "anyOf", "discriminator")
_DECLARED_KEYS_ONLY = Finding(
    "safe", "", "Writers are taken to send only the properties that their schema declares."
)


def findings(writer: Shape, reader: Shape) -> list[Finding]:
    return list(_Checker().check(writer, reader, ""))


def _doubt(path: str, keyword: str) -> Finding:
    detail = (
        f"The writer's schema does not guarantee the reader's `{keyword}`, and no test message "
        "could settle it."
    )
    return Finding("not tried", path, detail)


class _Checker:
    def __init__(self) -> None:
        self._visited: set[object] = set()

    def check(self, writer: Shape, reader: Shape, path: str) -> Iterator[Finding]:
        key = writer.key, writer.is_nullable, reader.key, reader.is_nullable
        if key in self._visited or are_equal(writer, reader):
            return
        self._visited.add(key)
        constants = [None, False, True] if writer.values is None else [None, *writer.values]
        if any(writer.accepts(value) and not reader.accepts(value) for value in constants):
            yield _doubt(path, "enum" if reader.values is not None else "type")
        if writer.values is None and (types := writer.types - {"null", "boolean"}):
            yield from self._check_types(writer, reader, types, path)

    def _check_types(
        self, writer: Shape, reader: Shape, types: set[str], path: str
    ) -> Iterator[Finding]:
        written, read = writer.discriminator, reader.discriminator
        if written and read and written.key == read.key and _is_always_tagged(writer, read.key):
            for tag, node in written.branches.items():
                if tag in read.branches:
                    branch = reader.narrowed([read.branches[tag]])
                    yield from self.check(writer.narrowed([node]), branch, path)
                else:
                    yield _doubt(child(path, read.key), "oneOf")
        elif (
            writer.choice
            and reader.choice
            and has_same(
                Shape(writer.schema, (writer.choice,)),
                reader.schema,
                reader.choice,
                _CHOICE_KEYWORDS,
            )
        ):
            yield from self.check(writer.narrowed([]), reader.narrowed([]), path)
        elif writer.choice:
            for branch in writer.branches():
                yield from self.check(branch, reader, path)
        elif reader.choice:
            for kind in sorted(types):
                yield from self._check_choice(writer, reader, kind, path)
        else:
            yield from self._check_keywords(writer, reader, types, path)

    def _check_choice(self, writer: Shape, reader: Shape, kind: str, path: str) -> list[Finding]:
        """Find a branch of the reader that takes all the writer's values of one type."""
        assert reader.choice
        kinds = _NUMBERS if kind == "number" else {kind}
        branches = [branch for branch in reader.branches() if branch.types & kinds]
        if (tags := reader.discriminator) and kind == "object":
            values = writer.member(tags.key).values if tags.key in writer.required else None
            node = tags.branches.get(str(values[0])) if values and len(values) == 1 else None
            branches = [] if node is None else [reader.narrowed([node])]
        if len(branches) == 1:
            return list(self._check_types(writer, branches[0], {kind}, path))
        for branch in [] if "oneOf" in reader.choice else branches:
            visited = set(self._visited)
            results = list(self._check_types(writer, branch, {kind}, path))
            if all(finding.verdict != "not tried" for finding in results):
                return results
            self._visited = visited
        return [_doubt(path, "oneOf" if "oneOf" in reader.choice else "anyOf")]

    def _check_keywords(
        self, writer: Shape, reader: Shape, types: set[str], path: str
    ) -> Iterator[Finding]:
        unmet = _unmet_limits(writer, reader, types)
        yield from (_doubt(path, keyword) for keyword in unmet)
        for part in reader.parts:
            unmet = _unmet_opaque_keywords(writer, reader, part, types)
            yield from (_doubt(path, keyword) for keyword in unmet)
        if "array" in types and (reader.all("items") or _is_tuple(reader)):
            names = ("items", "prefixItems", "additionalItems")
            if not (_is_tuple(writer) or _is_tuple(reader)):
                yield from self.check(writer.inner("items"), reader.inner("items"), f"{path}[]")
            elif not _all_same(writer, reader, names):
                yield _doubt(path, "items")
        if "object" in types:
            yield from self._check_members(writer, reader, path)

    def _check_members(self, writer: Shape, reader: Shape, path: str) -> Iterator[Finding]:
        missing = (key for key in reader.required if key not in writer.required)
        yield from (_doubt(child(path, key), "required") for key in missing)
        declared = [*writer.properties, *writer.required]
        for key in dict.fromkeys([*declared, *reader.properties]):
            written, read = writer.value_at(key), reader.value_at(key)
            if key in declared or writer.has_other_keys:
                yield from self.check(written, read, child(path, key))
            elif written.values != []:
                yield _DECLARED_KEYS_ONLY
            old, new = written.all("default")[:1], read.all("default")[:1]
            if old and new and old != new and key not in writer.required:
                detail = (
                    f"Left out, it means {format_value(old[0])} to the writer and "
                    f"{format_value(new[0])} to the reader."
                )
                yield Finding("silently wrong", child(path, key), detail)
        name = "additionalProperties"
        if not writer.has_other_keys:
            if reader.all(name) and not writer.all(name):
                yield _DECLARED_KEYS_ONLY
        elif not (writer.all("patternProperties") or reader.all("patternProperties")):
            yield from self.check(writer.inner(name), reader.inner(name), f"{path}{{}}")
        elif not _all_same(writer, reader, ("patternProperties", name)):
            yield _doubt(path, "patternProperties")


def _is_always_tagged(shape: Shape, key: str) -> bool:
    return all(key in branch.required for branch in shape.branches() if "object" in branch.types)


def _is_tuple(shape: Shape) -> bool:
    return bool(shape.all("prefixItems")) or any(type(item) is list for item in shape.all("items"))


def _all_same(writer: Shape, reader: Shape, names: tuple[str, ...]) -> bool:
    parts = (part for part in reader.parts if not part.keys().isdisjoint(names))
    return all(has_same(writer, reader.schema, part, names) for part in parts)


def _unmet_limits(writer: Shape, reader: Shape, types: set[str]) -> Iterator[str]:
    if not types <= reader.types:
        yield "type"
    if reader.values is not None:
        yield "enum"
    if types & _NUMBERS:
        for keyword, written, read in (
            ("minimum", writer.lower_bound, reader.lower_bound),
            ("maximum", writer.negated_upper_bound, reader.negated_upper_bound),
        ):
            if (written < read) if "number" in types else (written.integer < read.integer):
                yield keyword
    for noun in (noun for noun, kind in _LIMITS.items() if kind in types):
        if max(writer.all(f"min{noun}"), default=0) < max(reader.all(f"min{noun}"), default=0):
            yield f"min{noun}"
        written_max, read_max = (
            min([*side.all(f"max{noun}"), math.inf]) for side in (writer, reader)
        )
        if written_max > read_max:
            yield f"max{noun}"
    for name in reader.all("format"):
        if not any(old == name or (old, name) in _WIDER_FORMATS for old in writer.all("format")):
            yield f"format: {name}"


def _unmet_opaque_keywords(
    writer: Shape, reader: Shape, part: Node, types: set[str]
) -> Iterator[str]:
    present = {
        name
        for name in keywords(reader.schema, part)
        if (name, part[name]) != ("uniqueItems", False)
    }
    for names, constrained in _OPAQUE_KEYWORDS.items():
        applies = names[0] in present and (constrained is None or types & constrained)
        if applies and not has_same(writer, reader.schema, part, names):
            yield names[0]
    # These depend on all the other keywords, of which some have changed.
    yield from sorted(present & {"unevaluatedProperties", "unevaluatedItems"})
    if {"oneOf", "anyOf"} <= present and not has_same(writer, reader.schema, part, ["anyOf"]):
        yield "anyOf"

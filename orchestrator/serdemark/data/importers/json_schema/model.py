"""A JSON Schema whose references are resolved, and its validator."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import jsonschema
import regex
from jsonschema import ValidationError
from referencing import Registry

Node = dict[str, Any]

JSON_TYPES = ("object", "array", "string", "integer", "number", "boolean", "null")
NAMED_SUBSCHEMAS = ("properties", "patternProperties", "dependentSchemas", "dependencies")
_OTHER_SUBSCHEMAS = (
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "items", "prefixItems", "contains"),
    *("additionalItems", "unevaluatedItems", "additionalProperties", "unevaluatedProperties"),
    "propertyNames",
)
SUBSCHEMA_KEYWORDS = (*NAMED_SUBSCHEMAS, *_OTHER_SUBSCHEMAS)
_NOTHING: Node = {"enum": []}
"""The equivalent of the schema `false`."""


def subschemas(node: Node) -> Iterator[Node]:
    for keyword in (keyword for keyword in SUBSCHEMA_KEYWORDS if keyword in node):
        value = node[keyword]
        if keyword in NAMED_SUBSCHEMAS and isinstance(value, dict):
            value = list(value.values())
        items = value if isinstance(value, list) else [value]
        yield from (item for item in items if isinstance(item, dict))


def json_type(value: Any) -> str:
    checker = jsonschema.Draft202012Validator.TYPE_CHECKER
    return next(name for name in JSON_TYPES if checker.is_type(value, name))


class Bound(NamedTuple):
    """A lower bound. A stricter one compares as greater."""

    value: float
    is_exclusive: bool

    @property
    def integer(self) -> float:
        """The least integer that it allows."""
        if math.isinf(self.value):
            return self.value
        return math.floor(self.value) + 1 if self.is_exclusive else math.ceil(self.value)


class Discriminator(NamedTuple):
    """The key whose value selects a branch, and the branch for each value."""

    key: str
    branches: dict[str, Node]


@dataclass(eq=False)
class JsonSchema:
    """`dialect` is a validator class. The dicts are keyed by the `id` of one of the `nodes`.

    `targets` has what each `$ref` leads to, and `names` the name that such a target goes by.
    `subtypes` has the schema for each value that an OpenAPI discriminator names.
    """

    root: Node
    dialect: Any
    nodes: list[Node] = field(default_factory=list)
    resolvers: dict[int, Any] = field(default_factory=dict)
    targets: dict[int, Any] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)
    subtypes: dict[int, dict[str, Node]] = field(default_factory=dict)
    _visits: set[tuple[int, int]] = field(default_factory=set)
    _discriminators: dict[int, Discriminator | None] = field(default_factory=dict)

    @cached_property
    def keywords(self) -> set[str]:
        """The keywords that constrain a value, other than those that a shape follows."""
        return set(self._validator.VALIDATORS) - {"$ref", "allOf"}

    @property
    def root_shape(self) -> "Shape":
        return self.shape(self.root)

    def shape(self, *nodes: Any) -> "Shape":
        """Return the values that match all of these subschemas."""
        parts: dict[int, Node] = {}
        is_nullable = False
        ignores_siblings = "unevaluatedItems" not in self.dialect.VALIDATORS  # Before 2019-09.
        pending = [_NOTHING if node is False else node for node in reversed(nodes)]
        visited: set[int] = set()
        while pending:
            if not isinstance(node := pending.pop(), dict) or id(node) in visited:
                continue
            visited.add(id(node))
            is_nullable |= node.get("nullable") is True
            inner = [self.targets[id(node)]] if id(node) in self.targets else []
            if not (inner and ignores_siblings):
                parts[id(node)] = node
                inner += node.get("allOf", [])
            pending += [_NOTHING if part is False else part for part in reversed(inner)]
        return Shape(self, tuple(parts.values()), is_nullable)

    def errors(self, value: Any, node: Node | None = None) -> Iterator[ValidationError]:
        node = self.root if node is None else node
        yield from self._validator.descend(value, node, resolver=self.resolvers.get(id(node)))

    def discriminator(self, node: Node) -> Discriminator | None:
        """Return what selects among a subschema's branches or subtypes, if one key does."""
        if id(node) not in self._discriminators:
            self._discriminators[id(node)] = self._find_discriminator(node)
        return self._discriminators[id(node)]

    def _find_discriminator(self, node: Node) -> Discriminator | None:
        listed = node.get("oneOf") or node.get("anyOf") or []
        shapes = [(branch, self.shape(branch)) for branch in listed]
        shapes = [(branch, shape) for branch, shape in shapes if shape.types != {"null"}]
        # springdoc declares it on the parent that all the branches extend.
        parts = [part for _, shape in shapes for part in shape.parts]
        uses = Counter(map(id, parts))
        parents = (part for part in parts if uses[id(part)] == len(shapes) > 1)
        owner = next((part for part in (node, *parents) if "discriminator" in part), node)
        declared = owner.get("discriminator")
        declared_key = declared.get("propertyName") if isinstance(declared, dict) else None
        subtypes = self.subtypes.get(id(owner), {})
        if declared_key and not shapes:
            return Discriminator(declared_key, subtypes) if subtypes else None
        if len(shapes) < 2 - bool(declared_key):
            return None
        for key in [declared_key] if declared_key else shapes[0][1].properties:
            tags_by_branch = [
                self._tags(branch, shape, key, subtypes if declared_key else None)
                for branch, shape in shapes
            ]
            branches = {
                tag: branch
                for (branch, _), tags in zip(shapes, tags_by_branch, strict=True)
                for tag in tags
            }
            is_distinct = len(branches) == sum(map(len, tags_by_branch))
            if is_distinct and all(tags_by_branch):
                return Discriminator(key, branches)
        return None

    def _tags(
        self, branch: Node, shape: "Shape", key: str, subtypes: dict[str, Node] | None
    ) -> list[str]:
        """Return the values of `key` that select a branch. `subtypes` is set if it is declared."""
        if not shape.types & {"object"} or (
            subtypes is None and shape.types - {"null"} != {"object"}
        ):
            return []
        target = self.targets.get(id(branch))
        mapped = [tag for tag, node in (subtypes or {}).items() if self.targets[id(node)] is target]
        values = shape.member(key).values
        constants = values if values and all(isinstance(tag, str) for tag in values) else []
        if subtypes is None:
            return constants
        name = self.names.get(id(target))
        is_named = name and (name in constants or not constants)
        return mapped or ([name] if name and is_named else constants)

    @cached_property
    def _validator(self) -> Any:
        """The dialect's validator, with what OpenAPI adds to it."""
        keywords = dict(self.dialect.VALIDATORS)
        keywords |= {name: self._discriminating(keywords[name]) for name in ("oneOf", "anyOf")}
        keywords["const"] = jsonschema.Draft7Validator.VALIDATORS["const"]  # Also used in draft 4.
        keywords["pattern"] = _check_pattern
        keywords["$ref"] = self._follow_reference
        keywords["discriminator"] = self._check_subtype
        keywords["required"] = self._requiring(keywords["required"])
        extended = {name: _allowing_null(check) for name, check in keywords.items()}
        extend: Any = jsonschema.validators.extend
        return extend(self.dialect, extended)(self.root, registry=Registry())

    def _follow_reference(self, validator: Any, _reference: str, value: Any, node: Node) -> Any:
        """Use the known target, since a look-up in another file would index that file each time."""
        target = self.targets[id(node)]
        return validator.descend(value, target, resolver=self.resolvers.get(id(target)))

    def _check_subtype(self, validator: Any, _declared: Any, value: Any, node: Node) -> Any:
        """Validate an object against the subtype that it names, which in turn includes `node`."""
        has_branches = "oneOf" in node or "anyOf" in node
        tags = None if has_branches or not isinstance(value, dict) else self.discriminator(node)
        subtype = tags and tags.branches.get(str(value.get(tags.key)))
        if not subtype or (visit := (id(node), id(value))) in self._visits:
            return []
        self._visits.add(visit)
        errors = list(validator.descend(value, subtype))
        self._visits.remove(visit)
        return errors

    def _discriminating(self, check: Callable[..., Any]) -> Callable[..., Any]:
        """Validate only the branch that a tag selects, which may be all that tells them apart."""

        def check_branch(validator: Any, branches: Any, value: Any, node: Node) -> Any:
            discriminator = self.discriminator(node)
            tag = (
                value.get(discriminator.key) if discriminator and isinstance(value, dict) else None
            )
            if discriminator is None or not isinstance(tag, str):
                return check(validator, branches, value, node)
            if tag in discriminator.branches:
                return validator.descend(value, discriminator.branches[tag])
            message = f"{tag!r} is not one of {list(discriminator.branches)!r}"
            return [ValidationError(message, path=[discriminator.key])]

        return check_branch

    def _requiring(self, check: Callable[..., Any]) -> Callable[..., Any]:
        def check_required(validator: Any, keys: Any, value: Any, node: Node) -> Any:
            missing = [key for key in keys if isinstance(value, dict) and key not in value]
            required = self.shape(node).required if missing else ()
            return check(validator, [key for key in missing if key in required], value, node)

        return check_required


def _check_pattern(_validator: Any, pattern: str, value: Any, _node: Node) -> Any:
    if isinstance(value, str) and not regex.search(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _allowing_null(check: Callable[..., Any]) -> Callable[..., Any]:
    def check_unless_null(validator: Any, argument: Any, value: Any, node: Node) -> Any:
        is_allowed = value is None and node.get("nullable") is True
        return () if is_allowed else check(validator, argument, value, node)

    return check_unless_null


@dataclass(frozen=True, eq=False)
class Shape:
    """The values that match all of `parts`, in which `$ref` and `allOf` are already followed.

    `decided` has the `id` of each part whose choice of branches is already made.
    """

    schema: JsonSchema
    parts: tuple[Node, ...]
    is_nullable: bool = False
    decided: frozenset[int] = frozenset()

    @cached_property
    def key(self) -> tuple[frozenset[int], frozenset[int]]:
        """Equal for shapes that differ only in the references that lead to them."""
        keywords = self.schema.keywords
        parts = (part for part in self.parts if not keywords.isdisjoint(part))
        return frozenset(map(id, parts)), self.decided

    def all(self, keyword: str) -> list[Any]:
        return [part[keyword] for part in self.parts if keyword in part]

    def first(self, keyword: str) -> Any:
        return next(iter(self.all(keyword)), None)

    @cached_property
    def values(self) -> list[Any] | None:
        """The values that `enum` and `const` allow, or None if there are no such keywords."""
        lists = [*self.all("enum"), *([value] for value in self.all("const"))]
        if {} in self.all("not"):  # zod writes `undefined` so.
            return []
        if not lists:
            return None
        return [value for value in lists[0] if all(value in other for other in lists[1:])]

    @cached_property
    def types(self) -> set[str]:
        """The JSON types that are allowed. Where `number` is, so is `integer`."""
        types = set(JSON_TYPES)
        for declared in self.all("type"):
            names = {declared} if isinstance(declared, str) else set(declared)
            types &= names | ({"integer"} if "number" in names else set())
        if self.values is not None:
            types &= set(map(json_type, self.values))
        elif not self.all("type") and (self.all("properties") or self.all("items")):
            types = {"object" if self.all("properties") else "array"}  # As OpenAPI's authors mean.
        return types | ({"null"} if self.is_nullable else set())

    @cached_property
    def properties(self) -> list[str]:
        """The declared keys, with those of a parent first."""
        ordered = sorted(self.parts, key=lambda part: "$ref" in part or "allOf" in part)
        return list({key: None for part in ordered for key in part.get("properties", {})})

    @cached_property
    def required(self) -> list[str]:
        """The keys of every object. One that only requests or only responses have is not."""
        keys = dict.fromkeys(key for keys in self.all("required") for key in keys)
        members = ((key, self.member(key)) for key in keys)
        return [
            key
            for key, member in members
            if not (member.first("readOnly") or member.first("writeOnly"))
        ]

    def member(self, key: str) -> "Shape":
        """Return the shape that `properties` gives a key."""
        return self.schema.shape(*(keys[key] for keys in self.all("properties") if key in keys))

    def value_at(self, key: str) -> "Shape":
        """Return the shape of the value under a key, which need not be declared."""
        nodes = []
        for part in self.parts:
            patterns = part.get("patternProperties", {})
            matches = [patterns[pattern] for pattern in patterns if re.search(pattern, key)]
            matches += [part["properties"][key]] if key in part.get("properties", {}) else []
            nodes += matches or [part.get("additionalProperties")]
        return self.schema.shape(*nodes)

    @property
    def has_other_keys(self) -> bool:
        """Whether keys that are not declared are meant to be used, and not merely tolerated."""
        others = self.all("additionalProperties")
        is_open = False not in others and (others or not self.properties)
        return bool(is_open or self.all("patternProperties"))

    @property
    def lower_bound(self) -> Bound:
        return self._bound("minimum", "exclusiveMinimum", 1)

    @property
    def negated_upper_bound(self) -> Bound:
        return self._bound("maximum", "exclusiveMaximum", -1)

    def _bound(self, inclusive: str, exclusive: str, sign: int) -> Bound:
        bounds = [Bound(-math.inf, False)]
        for part in self.parts:
            if inclusive in part:  # In draft 4, the exclusive keyword is a flag on the other.
                bounds.append(Bound(sign * part[inclusive], part.get(exclusive) is True))
            if type(part.get(exclusive)) in (int, float):
                bounds.append(Bound(sign * part[exclusive], True))
        return max(bounds)

    def inner(self, keyword: str) -> "Shape":
        return self.schema.shape(*self.all(keyword))

    @cached_property
    def choice(self) -> Node | None:
        """The first part that still has branches or subtypes to choose among."""
        for part in (part for part in self.parts if id(part) not in self.decided):
            # A parent's subtypes are no choice in a shape that adds to the parent.
            is_parent = (
                id(part) in self.schema.subtypes and self.key[0] == self.schema.shape(part).key[0]
            )
            if "oneOf" in part or "anyOf" in part or is_parent:
                return part
        return None

    @cached_property
    def discriminator(self) -> Discriminator | None:
        return self.schema.discriminator(self.choice) if self.choice else None

    def branches(self) -> list["Shape"]:
        """Return this shape narrowed to each branch of its choice."""
        choice = self.choice or {}
        subtypes = self.schema.subtypes.get(id(choice), {})
        nodes = choice.get("oneOf") or choice.get("anyOf") or subtypes.values()
        return [self.narrowed([node]) for node in nodes]

    def narrowed(self, nodes: Sequence[Any]) -> "Shape":
        """Return this shape with its choice made in favour of these subschemas."""
        added = self.schema.shape(*nodes)
        parts = {id(part): part for part in (*added.parts, *self.parts)}
        is_nullable = self.is_nullable or (added.is_nullable and "null" in self.types)
        return Shape(
            self.schema, tuple(parts.values()), is_nullable, self.decided | {id(self.choice)}
        )

    def accepts(self, value: Any) -> bool:
        if value is None and self.is_nullable:
            return True
        return all(next(self.schema.errors(value, part), None) is None for part in self.parts)

"""Random schemas and values, with names that are likely to break generated code."""

import random
import struct

from serdemark.data.dataset import Dataset, Payload
from serdemark.data.schema import (
    ANY,
    NULL,
    Array,
    Decimal,
    Enum,
    Field,
    Fixed,
    Map,
    Optional,
    Ref,
    Scalar,
    Schema,
    Union,
    is_nullable,
)
from serdemark.data.values import UnionValue

# Every schema has all of these as keys.
HOSTILE_KEYS = [
    *("", " ", "-", "_", "*", "first name", " padded ", "a.b", "a-b", "a/b", "a:b", "a,b", "a;b"),
    *("1", "2nd", "007", "größe", "名前", "имя", "مفتاح", "🙂", "€", "id", "ID", "Id", "_id"),
    *("__proto__", "constructor", "toString", "__type", "$type", "$ref", "$id", "@type", "#text"),
    *('say "hi"', "it's", "back\\slash", "end\\", "`tick`", "${x}", "{", "}", "{{ 7 * 7 }}"),
    *("{% x %}", "*/", "/*", "//", "\\u000a", "\\u0022", "two\nlines", "cr\r", "tab\t", "nul\0"),
    *("\u2028", "100%s", "??/", "<a>&", "a[0]", "(a)", "_x0020_", "xmlns", "inline", "omitempty"),
    "long " * 30,
]
# Keywords, and the type and member names that runtimes and generated code use.
RESERVED_WORDS = """
abstract and any args arguments array as assert async attribute auto await base bool boolean box
break buffer build builder byte bytes case catch chan char checked class clear clone collections
comparable const content context continue convert copies copy count data dataset date decimal
decode default defer delegate delete descriptor dictionary do domain double duration else empty
encode entry enum equals errno error eval event exception explicit export extends extern false
field fields file final finally fixed float fmt for foreach friend from func function get global go
goto hash hashCode if implements import in index init input instanceof instant int integer
interface internal io is item items java key kind len length let linux list lock long main make map
mapping math message metadata mutable name namespace native new nil none not null number object
offset operator optional options or out output overflow override own package params parse parser
path plain private properties proto public range read reader readonly record ref register reset
result return root schema select self serializable set short signed size sizeof some static std
stream string struct super switch symbol system table task template text this thread throw time
timestamp to true try type typedef typeof types union unix unsafe unsigned url using value values
var vector verify version virtual void volatile which while with words write writer xml yield
""".split()  # noqa: SIM905
# Schema compilers derive these names from a field or type name, shown as %.
DERIVED_NAME_PATTERNS = """
get_% set_% has_% clear_% add_% add_all_% put_% remove_% contains_% mutable_% mutate_% release_%
is_set_% is_% new_% init_% oneof_% create_% start_% end_% read_% write_% list_% list_of_%
%_map %_size %_length %_bytes %_value %_builder %_or_builder %_entry %_box %_case %_field_number
%_vector %_start %_end %_t %_args %_result %_array %_default %_formatter %_count %_list
""".split()  # noqa: SIM905

SCALARS = [
    *map(Scalar, ("bool", "int32", "uint32", "int64", "float32", "float64", "string", "bytes")),
    Scalar("int64", big=True),
    Scalar("uint64", big=True),
    Scalar("int32", proto_kind="zigzag"),
    Scalar("int64", proto_kind="fixed"),
    Scalar("timestamp"),
    Scalar("timestamp", unit="us"),
]
RICH_TYPES = [
    ANY,
    Scalar("date"),
    Scalar("hex"),
    Decimal(9, 2),
    Fixed("Tag", 3),
    Decimal(4, 1, Fixed("Tenths", 2)),
]
_TEXTS = [
    "",
    " ",
    "a",
    "null",
    "007",
    'q"\\',
    "<&>",
    "é漢🙂",
    " x ",
    "a\nb",
    "2020-01-02T03:04:05Z",
]
_MAP_KEYS = ["a", "A", "1", "205705993", "a b", "a.b", "é漢", 'q"\\', "constructor"]
_INTEGERS = {"int32": (-(2**31), 2**31 - 1), "uint32": (0, 2**32 - 1), "uint64": (0, 2**63 - 1)}
_RECORD_COUNT = 6


def payload(seed):
    """Return values of a schema that has every hostile key. The first value uses them all."""
    rng = random.Random(seed)
    schema = _schema(rng)
    root = Ref(schema.root)
    return Payload(
        schema, tuple(random_value(rng, schema, root, min_size=size) for size in (1, 0, 0, 0))
    )


def rich_dataset(seed):
    """Return values of a schema with unions and the other types that are lowered."""
    rng = random.Random(seed)
    card = {"Card": _fields(rng, {"id": rng.choice(RICH_TYPES), "class": rng.choice(SCALARS)})}
    branches = [*map(Scalar, ("bool", "int32", "int64", "float64", "string")), NULL, Ref("Card")]
    branches += [Array(Scalar("string")), Map(Ref("Card")), Fixed("Tag", 3)]
    unions = [Union(tuple(rng.sample(branches, rng.randint(3, 6)))) for _ in range(3)]
    types = [_wrap(rng, leaf, rng.randrange(3)) for leaf in (*RICH_TYPES, *unions, Ref("Card"))]
    schema = Schema(
        "Root",
        card
        | {"Root": _fields(rng, dict(zip(rng.sample(RESERVED_WORDS, 10), types, strict=True)))},
    )
    values = tuple(random_value(rng, schema, Ref("Root"), min_size=size) for size in (1, 0, 0, 0))
    return Dataset(f"random-{seed}", "", "", schema, values, None)


def document(rng, depth=4):
    """Return a random JSON value. Keys are few, so that one key gets values of several kinds."""
    kinds = [
        "null",
        "bool",
        "int",
        "real",
        "text",
        *(["array", "object", "object"] * min(depth, 2)),
    ]
    match rng.choice(kinds):
        case "bool" | "int" | "real" as kind:
            return _scalar(rng, Scalar({"int": "int64", "real": "float64"}.get(kind, kind)))
        case "text":
            return rng.choice([*_TEXTS, "1990-04-17", "2024-05-01T12:00:00+02:00", "3/4/2025"])
        case "array":
            return [document(rng, depth - 1) for _ in range(rng.randrange(4))]
        case "object":
            keys = rng.sample(["type", *_MAP_KEYS], rng.randrange(4))
            return {key: document(rng, depth - 1) for key in keys}
    return None


def first_record(full):
    """Return the values of the root's first record, for libraries that need flat records."""
    field = full.schema.records[full.schema.root][0]
    values = tuple(value[field.wire] for value in full.values)
    return Payload(full.schema.rooted_at(field.type.name), values)


def _schema(rng):
    keys = [*HOSTILE_KEYS, *rng.sample(RESERVED_WORDS, 10)]
    rng.shuffle(keys)
    *words, enum_name = rng.sample(RESERVED_WORDS, _RECORD_COUNT - 1)
    names = [
        *rng.sample(HOSTILE_KEYS, 2),
        *words,
        rng.choice(DERIVED_NAME_PATTERNS).replace("%", words[0]),
    ]
    rng.shuffle(names)
    *record_names, root = names
    leaves = [*SCALARS, Enum(enum_name, tuple(rng.sample(RESERVED_WORDS, 5)))]
    # Each distinct type costs build time, so fields share them.
    types = [*leaves, *(_wrap(rng, rng.choice(leaves), depth) for depth in (1, 1, 1, 2, 2, 3) * 2)]
    types += [Optional(leaf) for leaf in rng.sample(leaves, 5)]
    type_pool = iter(rng.sample(types, len(types)) * len(keys))
    records = {}
    for index, name in enumerate(record_names):
        stem = rng.choice(RESERVED_WORDS)
        related_keys = [
            stem,
            *(pattern.replace("%", stem) for pattern in rng.sample(DERIVED_NAME_PATTERNS, 2)),
        ]
        members = {key: next(type_pool) for key in (*related_keys, *keys[index::_RECORD_COUNT])}
        if index:
            members["earlier"] = _wrap(rng, Ref(rng.choice(record_names[:index])), rng.randrange(3))
        if rng.random() < 0.4:
            members["again"] = _wrap(rng, Ref(rng.choice([name, root])), rng.randint(1, 2))
        records[name] = _fields(rng, members)
    records[root] = _fields(
        rng, {f"part{index}": Ref(name) for index, name in enumerate(record_names)}
    )
    return Schema(root, records)


def _fields(rng, members):
    return tuple(
        Field(key, key, type_, number, isinstance(type_, Optional) and rng.random() < 0.5)
        for number, (key, type_) in enumerate(members.items(), 1)
    )


def _wrap(rng, type_, depth):
    for _ in range(depth):
        wrappers = [Array, Array, Map] + (
            [] if is_nullable(type_) or type_.kind == "union" else [Optional] * 3
        )
        type_ = rng.choice(wrappers)(type_)
    return type_


def random_value(rng, schema, type_, depth=3, min_size=0):
    """Return a value in canonical form. At `depth` 0, everything that can be empty is."""
    size = rng.randint(min_size, 2) if depth > 0 else 0
    match type_:
        case Optional(inner):
            return random_value(rng, schema, inner, depth - 1, min_size) if size else None
        case Array(inner):
            return [random_value(rng, schema, inner, depth - 1, min_size) for _ in range(size)]
        case Map(inner):
            keys = rng.sample(_MAP_KEYS, size)
            return {key: random_value(rng, schema, inner, depth - 1, min_size) for key in keys}
        case Ref(name):
            fields = schema.records[name]
            return {
                field.wire: random_value(rng, schema, field.type, depth, min_size)
                for field in fields
            }
        case Enum(symbols=symbols):
            return rng.choice(symbols)
        case Union(branches):
            index = rng.randrange(len(branches))
            if branches[index] == NULL:
                return None
            return UnionValue(index, random_value(rng, schema, branches[index], depth))
        case Fixed(size=size):
            return rng.randbytes(size)
        case Decimal(precision):
            return rng.randrange(1 - 10**precision, 10**precision)
    return _scalar(rng, type_)


def _scalar(rng, type_):
    """Return a random scalar. Edge cases such as -0 are in `schema/check` instead."""
    match type_.kind:
        case "bool":
            return rng.random() < 0.5
        case "any":
            return document(rng, 2)
        case "date":
            return rng.randrange(-30_000, 30_000)
        case "hex":
            return rng.randbytes(rng.randrange(5)).hex()
        case "string":
            return rng.choice(_TEXTS)
        case "bytes":
            return rng.randbytes(rng.randrange(5))
        case "timestamp":
            ticks = 1000 if type_.unit == "ms" else 1_000_000
            seconds = rng.randrange(-(10**9), 4 * 10**9)
            return seconds * ticks + rng.choice([0, rng.randrange(ticks)])
        case "float32" | "float64":
            real = rng.uniform(-1, 1) * 10.0 ** rng.randint(-30, 30)
            real = rng.choice([real, rng.uniform(-180, 180), 0.0, 0.1, 3.0])
            rounded = struct.unpack("f", struct.pack("f", real))[0]
            return rounded if type_.kind == "float32" else real
    limit = 2**63 if type_.big else 2**52
    low, high = _INTEGERS.get(type_.kind, (-limit, limit - 1))
    return rng.choice([low, high, 0, rng.randrange(300), rng.randint(low, high)])

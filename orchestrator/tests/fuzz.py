"""Random schemas and values, with names chosen to upset generated code."""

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
HOSTILE = [
    *("", " ", "-", "_", "*", "first name", " padded ", "a.b", "a-b", "a/b", "a:b", "a,b", "a;b"),
    *("1", "2nd", "007", "größe", "名前", "имя", "مفتاح", "🙂", "€", "id", "ID", "Id", "_id"),
    *("__proto__", "constructor", "toString", "__type", "$type", "$ref", "$id", "@type", "#text"),
    *('say "hi"', "it's", "back\\slash", "end\\", "`tick`", "${x}", "{", "}", "{{ 7 * 7 }}"),
    *("{% x %}", "*/", "/*", "//", "\\u000a", "\\u0022", "two\nlines", "cr\r", "tab\t", "nul\0"),
    *("\u2028", "100%s", "??/", "<a>&", "a[0]", "(a)", "_x0020_", "xmlns", "inline", "omitempty"),
    "long " * 30,
]
# Keywords, and what runtimes and generated code call their own types and members.
WORDS = """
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
# Schema compilers make such names from that of a field or a type.
DERIVED = """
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
RICH = [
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
_RECORDS = 6


def payload(seed):
    """Return values of a schema that has every hostile key. The first value uses them all."""
    chance = random.Random(seed)
    schema = _schema(chance)
    root = Ref(schema.root)
    return Payload(schema, tuple(value(chance, schema, root, least=n) for n in (1, 0, 0, 0)))


def rich_dataset(seed):
    """Return values of a schema with unions and the other types that are lowered."""
    chance = random.Random(seed)
    card = {"Card": _fields(chance, {"id": chance.choice(RICH), "class": chance.choice(SCALARS)})}
    branches = [*map(Scalar, ("bool", "int32", "int64", "float64", "string")), NULL, Ref("Card")]
    branches += [Array(Scalar("string")), Map(Ref("Card")), Fixed("Tag", 3)]
    unions = [Union(tuple(chance.sample(branches, chance.randint(3, 6)))) for _ in range(3)]
    types = [_wrap(chance, leaf, chance.randrange(3)) for leaf in (*RICH, *unions, Ref("Card"))]
    schema = Schema(
        "Root",
        card | {"Root": _fields(chance, dict(zip(chance.sample(WORDS, 10), types, strict=True)))},
    )
    values = tuple(value(chance, schema, Ref("Root"), least=n) for n in (1, 0, 0, 0))
    return Dataset(f"random-{seed}", "", "", schema, values, None)


def document(chance, room=4):
    """Return any JSON value. It has few keys, so that one key holds values of several kinds."""
    kinds = ["null", "bool", "int", "real", "text", *(["array", "object", "object"] * min(room, 2))]
    match chance.choice(kinds):
        case "bool" | "int" | "real" as kind:
            return _scalar(chance, Scalar({"int": "int64", "real": "float64"}.get(kind, kind)))
        case "text":
            return chance.choice([*_TEXTS, "1990-04-17", "2024-05-01T12:00:00+02:00", "3/4/2025"])
        case "array":
            return [document(chance, room - 1) for _ in range(chance.randrange(4))]
        case "object":
            keys = chance.sample(["type", *_MAP_KEYS], chance.randrange(4))
            return {key: document(chance, room - 1) for key in keys}
    return None


def first_part(whole):
    """Return the values of one record below the root, for a library that takes only flat ones."""
    field = whole.schema.records[whole.schema.root][0]
    values = tuple(value[field.wire] for value in whole.values)
    return Payload(whole.schema.rooted_at(field.type.name), values)


def _schema(chance):
    keys = [*HOSTILE, *chance.sample(WORDS, 10)]
    chance.shuffle(keys)
    *words, enum_name = chance.sample(WORDS, _RECORDS - 1)
    names = [*chance.sample(HOSTILE, 2), *words, chance.choice(DERIVED).replace("%", words[0])]
    chance.shuffle(names)
    *parts, root = names
    leaves = [*SCALARS, Enum(enum_name, tuple(chance.sample(WORDS, 5)))]
    # Each distinct type costs build time, so fields share them.
    types = [*leaves, *(_wrap(chance, chance.choice(leaves), n) for n in (1, 1, 1, 2, 2, 3) * 2)]
    types += [Optional(leaf) for leaf in chance.sample(leaves, 5)]
    draws = iter(chance.sample(types, len(types)) * len(keys))
    records = {}
    for at, name in enumerate(parts):
        stem = chance.choice(WORDS)
        family = [stem, *(form.replace("%", stem) for form in chance.sample(DERIVED, 2))]
        members = {key: next(draws) for key in (*family, *keys[at::_RECORDS])}
        if at:
            members["earlier"] = _wrap(chance, Ref(chance.choice(parts[:at])), chance.randrange(3))
        if chance.random() < 0.4:
            members["again"] = _wrap(chance, Ref(chance.choice([name, root])), chance.randint(1, 2))
        records[name] = _fields(chance, members)
    records[root] = _fields(chance, {f"part{at}": Ref(name) for at, name in enumerate(parts)})
    return Schema(root, records)


def _fields(chance, members):
    return tuple(
        Field(key, key, type_, number, isinstance(type_, Optional) and chance.random() < 0.5)
        for number, (key, type_) in enumerate(members.items(), 1)
    )


def _wrap(chance, type_, layers):
    for _ in range(layers):
        wrappers = [Array, Array, Map] + (
            [] if is_nullable(type_) or type_.kind == "union" else [Optional] * 3
        )
        type_ = chance.choice(wrappers)(type_)
    return type_


def value(chance, schema, type_, room=3, least=0):
    """Return a value in its exact form. With no `room` left, all that can be empty is."""
    size = chance.randint(least, 2) if room > 0 else 0
    match type_:
        case Optional(inner):
            return value(chance, schema, inner, room - 1, least) if size else None
        case Array(inner):
            return [value(chance, schema, inner, room - 1, least) for _ in range(size)]
        case Map(inner):
            keys = chance.sample(_MAP_KEYS, size)
            return {key: value(chance, schema, inner, room - 1, least) for key in keys}
        case Ref(name):
            fields = schema.records[name]
            return {f.wire: value(chance, schema, f.type, room, least) for f in fields}
        case Enum(symbols=symbols):
            return chance.choice(symbols)
        case Union(branches):
            at = chance.randrange(len(branches))
            return (
                None
                if branches[at] == NULL
                else UnionValue(at, value(chance, schema, branches[at], room))
            )
        case Fixed(size=size):
            return chance.randbytes(size)
        case Decimal(precision):
            return chance.randrange(1 - 10**precision, 10**precision)
    return _scalar(chance, type_)


def _scalar(chance, type_):
    """The values that single libraries refuse or change, such as -0, are in `schema/check`."""
    match type_.kind:
        case "bool":
            return chance.random() < 0.5
        case "any":
            return document(chance, 2)
        case "date":
            return chance.randrange(-30_000, 30_000)
        case "hex":
            return chance.randbytes(chance.randrange(5)).hex()
        case "string":
            return chance.choice(_TEXTS)
        case "bytes":
            return chance.randbytes(chance.randrange(5))
        case "timestamp":
            ticks = 1000 if type_.unit == "ms" else 1_000_000
            seconds = chance.randrange(-(10**9), 4 * 10**9)
            return seconds * ticks + chance.choice([0, chance.randrange(ticks)])
        case "float32" | "float64":
            real = chance.uniform(-1, 1) * 10.0 ** chance.randint(-30, 30)
            real = chance.choice([real, chance.uniform(-180, 180), 0.0, 0.1, 3.0])
            narrow = struct.unpack("f", struct.pack("f", real))[0]
            return narrow if type_.kind == "float32" else real
    reach = 2**63 if type_.big else 2**52
    low, high = _INTEGERS.get(type_.kind, (-reach, reach - 1))
    return chance.choice([low, high, 0, chance.randrange(300), chance.randint(low, high)])

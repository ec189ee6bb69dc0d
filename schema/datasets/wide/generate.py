"""Print values.jsonl: eight seeded records with the fields of schema.avsc."""

import json
import random
import string
from pathlib import Path


def scalar(kind: str, chance: random.Random) -> object:
    match kind:
        case "string":
            return "".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 12)))
        case "int":
            return chance.randrange(10 ** chance.randint(1, 5))
        case "long":
            return chance.randrange(10**9, 10**11)
        case "double":
            return chance.randrange(100_000) / 100
    return chance.random() < 0.5


fields = json.loads(Path(__file__).with_name("schema.avsc").read_text())["fields"]
seeded = random.Random(100)
for _ in range(8):
    record = {field["name"]: scalar(field["type"], seeded) for field in fields}
    print(json.dumps(record, separators=(",", ":")))

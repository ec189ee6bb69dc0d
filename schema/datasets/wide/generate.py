"""Print values.jsonl: eight generator records with the fields of schema.avsc."""

import json
import random
import string
from pathlib import Path


def scalar(kind: str, rng: random.Random) -> object:
    match kind:
        case "string":
            return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 12)))
        case "int":
            return rng.randrange(10 ** rng.randint(1, 5))
        case "long":
            return rng.randrange(10**9, 10**11)
        case "double":
            return rng.randrange(100_000) / 100
    return rng.random() < 0.5


fields = json.loads(Path(__file__).with_name("schema.avsc").read_text())["fields"]
generator = random.Random(100)
for _ in range(8):
    record = {field["name"]: scalar(field["type"], generator) for field in fields}
    print(json.dumps(record, separators=(",", ":")))

"""Write out one library's adapter and all that a schema generates, for `serdemark source`."""

import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

from serdemark.builder import generate
from serdemark.builder.manifest import Library, Worker
from serdemark.data.schema import Schema


def write(worker: Worker, library: Library, schema: Schema, target: Path) -> list[Path]:
    """Write the files, and return their paths within the target, the adapter first."""
    context = {
        "build": ".",
        "cache": "CACHE",
        "prefix": "",
        "runtime_prefix": "",
        "prefixes": defaultdict(lambda: "PREFIX"),
        "runtime": worker.runtimes[worker.runtimes_of(library)[0]],
        "flags": worker.flags,
        "other": None,
        "outside": worker.outside is not None,
        "environ": {},
    }
    own = [Path(source.removesuffix(".j2")) for source in library.sources]
    fixed = {
        *generate.files(worker.folder),
        *("formats" / f for f in generate.files(generate.FORMATS)),
    }
    with tempfile.TemporaryDirectory() as scratch:
        generate.lay_out(worker, schema, [library], context, Path(scratch))
        kept = [path for path in generate.files(Path(scratch)) if path in own or path not in fixed]
        for path in kept:
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(scratch / path, target / path)
    return sorted(kept, key=lambda path: path != own[0])

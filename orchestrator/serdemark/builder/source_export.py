"""Export a library's adapter and the code generated for a schema, for `serdemark source`."""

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
    sources = [Path(source.removesuffix(".j2")) for source in library.sources]
    static = {"formats" / path for path in generate.files(generate.FORMATS)}
    static = {*static, *generate.files(worker.folder)} - {*sources}
    with tempfile.TemporaryDirectory() as scratch:
        generate.write_sources(worker, schema, [library], context, Path(scratch))
        exported = [path for path in generate.files(Path(scratch)) if path not in static]
        for path in exported:
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(scratch / path, target / path)
    return sorted(exported, key=lambda path: path != sources[0])

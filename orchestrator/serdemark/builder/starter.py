"""Generate the files of a new outside library, based on a worker's standard serializer."""

import re
from collections.abc import Sequence
from pathlib import Path

from serdemark.builder import generate
from serdemark.builder.manifest import Worker
from serdemark.builder.naming import Identifier
from serdemark.errors import UserError, unknown_name

_MANIFEST = """\
extends = "{{ worker.language }}"

[libraries.{{ library | quote }}]
title = {{ library | quote }}  # CHANGE: its name in charts
format = "{{ model.format }}"  # CHANGE: its wire format
guide = "{{ model.guide }}"  # CHANGE: the advice that the adapter follows
# CHANGE: its package, by a version or as { path = "..." }, which is {{ worker.checkout }}.
# {{ worker.starter.package }}
model = "{{ model.name }}"  # The shipped library whose types it works on.
sources = ["{{ adapter }}"]
differs = []  # It does the standard job. `serdemark check` tests that.
{% for key, value in vars.items() %}
vars.{{ key }} = {{ value | quote }}
{% endfor %}
"""


def files(workers: Sequence[Worker], library_id: str) -> dict[Path, str]:
    """Return the text of the manifest and of the adapter, by their paths within the folder."""
    language, _, library = library_id.partition("/")
    if not re.fullmatch(r"[a-z][a-z0-9]*([_-][a-z0-9]+)*", library):
        raise UserError(
            f"{library_id!r} is not an id such as go/my-codec. Give a language, a slash, and a "
            "name of lowercase letters, digits and hyphens that starts with a letter."
        )
    worker = next((worker for worker in workers if worker.language == language), None)
    if worker is None or worker.starter is None:
        languages = (worker.language for worker in workers if worker.starter)
        raise unknown_name("language", language, languages)
    if library in worker.libraries:
        raise UserError(f"serdemark already has {library_id}. Choose another name.")
    names = {"library": library, "name": Identifier(tuple(re.split("[_-]", library)))}
    adapter = generate.expand(worker.starter.adapter, names)
    context = {
        **names,
        "worker": worker,
        "model": worker.libraries[worker.starter.model],
        "adapter": adapter,
        "vars": {key: generate.expand(text, names) for key, text in worker.starter.vars.items()},
    }
    source = (worker.folder / "_starter.j2").read_text(encoding="utf-8")
    manifest = generate.expand(_MANIFEST, context)
    return {Path("worker.toml"): manifest, Path(adapter): generate.expand(source, names)}

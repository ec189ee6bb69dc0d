"""`serdemark list`."""

import json
from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.output import show


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with more detail.")
@options.workers
def list_(as_json: bool, workers: tuple[Path, ...]) -> None:
    """Show the workers, libraries, datasets and studies."""
    from serdemark.report import layout

    listing = describe(workers)
    if as_json:
        show(json.dumps(listing, indent=2))
        return
    columns = {
        "workers": ["language", "title", "runtimes"],
        "libraries": ["library", "format", "version", "apis", "needs_schema"],
        "datasets": ["dataset", "description"],
        "studies": ["study", "title"],
    }
    tables = [
        layout.plain(
            [key.upper().replace("_", " ") for key in keys],
            [[_cell(entry[key]) for key in keys] for entry in listing[kind]],
            left=range(len(keys)),
        )
        for kind, keys in columns.items()
    ]
    show("\n\n".join(tables))


def describe(folders: tuple[Path, ...] = ()) -> dict[str, list[dict[str, Any]]]:
    """Describe everything that can be measured, from the manifests alone."""
    from serdemark.builder import catalogue
    from serdemark.data import dataset, studies

    workers = catalogue.discover(folders)
    library_keys = {"title", "format", "apis", "operations", "needs_schema", "timestamps"}
    library_keys |= {"partner", "cannot", "guide", "note", "differs", "unmaintained"}
    return {
        "workers": [
            {
                "language": worker.language,
                "title": worker.title,
                "toolchain": worker.toolchain,
                "runtimes": {name: runtime.title for name, runtime in worker.runtimes.items()},
            }
            for worker in workers
            if worker.outside is None
        ],
        "libraries": [
            {
                "library": worker.id_of(library),
                "language": worker.language,
                "version": library.version,
                "runtimes": worker.runtimes_of(library),
                **library.model_dump(include=library_keys),
            }
            for worker, library in catalogue.libraries_by_id(workers).values()
        ],
        "datasets": [
            {"dataset": name, "description": dataset.load(folder).description}
            for name, folder in dataset.built_in().items()
        ],
        "studies": [
            {"study": name, "title": study.title} for name, study in studies.find(["all"]).items()
        ],
    }


def _cell(value: object) -> str:
    match value:
        case None:
            return "built in"
        case bool():
            return "yes" if value else "no"
        case dict():
            return ", ".join(f"{name} ({title})" for name, title in value.items())
        case list():
            return ", ".join(value)
    return str(value)

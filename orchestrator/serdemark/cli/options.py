"""The options that several commands share. Their values are the fields of a `RunSpec`."""

import sys
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

import click

from serdemark.cli.output import set_verbose
from serdemark.errors import about_file
from serdemark.spec import Api, DateOrder, Decimal, Gc, Mode

Command = Callable[..., None]
Option = Callable[[Command], Command]


class _DataPath(click.Path):
    """A path. For `-` it is a temporary copy of standard input, since data may be read twice."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value != "-" or ctx is None:
            return super().convert(value, param, ctx)
        from serdemark.data.importers import files

        if sys.stdin is None or sys.stdin.closed or sys.stdin.isatty():
            self.fail("- reads standard input. Pipe the messages in, and give it once.", param, ctx)
        copy = Path(ctx.find_root().with_resource(TemporaryDirectory()), "stdin")
        with about_file(Path(copy.name)):
            copy.write_bytes(files.read_stream(sys.stdin.buffer))
        return copy


PATH = click.Path(path_type=Path)
DATA_PATH = _DataPath(path_type=Path)
_repeatable = partial(click.option, multiple=True)


def _combined(*options: Option) -> Option:
    return lambda command: reduce(lambda inner, add: add(inner), reversed(options), command)


def out(help_text: str) -> Option:
    return click.option("--out", metavar="DIR", type=PATH, help=help_text)


def output_format(*names: str) -> Option:
    choice = click.Choice(names)
    return click.option("--format", "format_name", type=choice, default=names[0], show_default=True)


no_charts = click.option("--no-charts", is_flag=True, help="Write the page, but no chart files.")
run_folder = click.argument("run", required=False, type=PATH)
all_samples = click.option(
    "--all-samples", is_flag=True, help="Use every block, not just those on a quiet core."
)
workers = _repeatable(
    "--worker", "workers", metavar="DIR", type=PATH, help="Add the worker or library in DIR."
)
timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    metavar="SECONDS",
    help="Treat a worker as hung if a reply takes longer.  [default: 60]",
)
schema_registry = click.option(
    "--schema-registry",
    is_flag=True,
    help="Count a schema registry's header in the sizes of Avro and Protobuf.",
)
system_toolchains = click.option("--system-toolchains", is_flag=True, help="Use PATH's toolchains.")
verbose = click.option(
    "--verbose",
    is_flag=True,
    expose_value=False,
    callback=lambda _context, _option, value: set_verbose(value),
    help="Show each package that is installed, and each build.",
)
cpu = click.option("--cpu", type=int, metavar="N", help="The CPU to measure on.")
gc = click.option(
    "--gc",
    type=click.Choice(get_args(Gc)),
    help="Exclude garbage collection from the times, or include it and rank by the mean.  "
    "[default: excluded; included with --data]",
)
others = _repeatable(
    "--with",
    "others",
    metavar="ID=VERSION|PATH",
    help="Also measure a library at another version, or from a local checkout.",
)
data = _repeatable(
    "--data",
    metavar="PATH",
    type=DATA_PATH,
    help="Your own JSON, JSON Lines, CSV, TSV, Parquet, Arrow, Avro or Protobuf file, a folder "
    "of messages, or - for standard input.",
)
route = _combined(
    _repeatable("--from", "writers", metavar="LANGUAGE", help="A language that writes."),
    _repeatable("--to", "readers", metavar="LANGUAGE", help="A language that reads."),
)
studies = _repeatable("--study", "studies", metavar="NAME", help="A published study, or all.")
scales = _repeatable(
    "--scale",
    "scales",
    type=click.IntRange(1),
    metavar="N",
    help="Repeat the main list N times. A run uses 1 by default.",
)
runtimes = _repeatable("--runtime", "runtimes", metavar="NAME", help="A runtime in `list`, or all.")
libraries = _combined(
    _repeatable("-l", "--language", "languages", metavar="NAME", help="Only this language."),
    _repeatable(
        "--library", "libraries", metavar="GLOB", help="Only these libraries, as in 'go/*json*'."
    ),
    _repeatable(
        "--wire-format", "formats", metavar="NAME", help="Only this format, as in protobuf."
    ),
    click.option("--standard-job", is_flag=True, help="Only libraries that do the standard job."),
    runtimes,
)
scenarios = _combined(
    _repeatable(
        "-d",
        "--dataset",
        "datasets",
        metavar="NAME",
        help="A dataset's name or folder, or all. A run uses person by default.",
    ),
    _repeatable(
        "--api", "apis", type=click.Choice(get_args(Api)), help="A run uses bytes by default."
    ),
    _repeatable(
        "--mode",
        "modes",
        type=click.Choice(get_args(Mode)),
        help="The main list in one call, or item by item. A run uses whole, or each for messages.",
    ),
)
filters = _combined(libraries, scenarios, scales, studies)
"""The fields of a `Filter`."""
execution = _combined(
    workers,
    system_toolchains,
    verbose,
    timeout,
    click.option(
        "--memory-limit",
        type=click.IntRange(64),
        metavar="MIB",
        help="Stop a worker that uses more memory.  [default: half of the machine's]",
    ),
    out("A new folder for the run.  [default: results/DATE-TIME]"),
)
importing = _combined(
    click.option(
        "--schema",
        metavar="FILE",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Your JSON Schema, OpenAPI document, .avsc or .proto, instead of inference.",
    ),
    click.option(
        "--root", metavar="NAME", help="The schema's component, record or message for the values."
    ),
    _repeatable(
        "--proto-path",
        metavar="DIR",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder in which to search for the imports of your .proto.",
    ),
    click.option(
        "--hex-bytes",
        is_flag=True,
        default=None,
        help="The JSON values encode the bytes of your .proto in hex, not in Base64.",
    ),
    _repeatable(
        "--as-text", metavar="PATH", help="Treat this field as a string, as in 'orders[].code'."
    ),
    _repeatable("--as-time", metavar="PATH", help="Treat this field's dates as timestamps."),
    _repeatable("--as-map", metavar="PATH", help="Treat this object as a map."),
    _repeatable(
        "--as-record", metavar="PATH", help="Treat this object as a record: no map or union."
    ),
    _repeatable("--as-enum", metavar="PATH", help="Treat this field's strings as an enum."),
    click.option(
        "--select",
        metavar="PATH",
        help="Take each message from this field of an envelope; '.' keeps each line whole.",
    ),
    click.option(
        "--sample",
        type=click.IntRange(1),
        metavar="N",
        help="Measure at most N messages or rows.  [default: 1000 within 2 MB, or more if their "
        "mean size is not the file's; a table of up to 50 MB is measured whole]",
    ),
    _repeatable(
        "--compress-batch",
        "compress_batches",
        type=click.IntRange(1),
        metavar="N",
        help="Also compress N consecutive messages together.  [default: 10 and 100]",
    ),
    click.option("--encoding", metavar="NAME", help="The file's encoding, as in cp1251."),
    click.option("--delimiter", metavar="CHAR", help="A table's delimiter."),
    click.option(
        "--header-row",
        type=click.IntRange(0),
        metavar="LINE",
        help="The line of a table's header, or 0 for none.",
    ),
    click.option("--decimal", type=click.Choice(get_args(Decimal)), help="A table's decimal mark."),
    click.option(
        "--date-order", type=click.Choice(get_args(DateOrder)), help="How to read 3/4/2025."
    ),
)
"""The fields of `ImportOptions`."""

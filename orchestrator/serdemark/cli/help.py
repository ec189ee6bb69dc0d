"""Help screens whose commands and options are grouped under headings."""

from collections.abc import Mapping

import click

from serdemark.iterables import group_by

_COMMAND_HEADINGS = {
    "Measure": "run ab interop abilities",
    "Decide": "recommend evolve",
    "Read saved runs": "report compare merge export",
    "Your own data": "infer source",
    "Add a library": "new check",
    "This installation": "list doctor cache",
}
_OPTION_HEADINGS = {
    "What to measure": (
        "languages libraries formats standard_job datasets studies apis modes scales runtimes "
        "others workers like resume trust"
    ),
    "Your own data": (
        "data schema root proto_path select sample compress_batches hex_bytes as_text as_time "
        "as_map as_record as_enum encoding delimiter header_row decimal date_order"
    ),
    "How to measure": "profile budget cold threads gc abilities no_interop hold",
    "Where to measure": "cpu cluster each_machine system_toolchains timeout memory_limit",
    "Output": "out table no_charts keep_bytes strict verbose",
}


def _write_sections(
    formatter: click.HelpFormatter, rows: Mapping[str, tuple[str, str]], headings: Mapping[str, str]
) -> None:
    """Write each row under the heading that lists its name, or else under Other."""
    heading_of = {name: heading for heading, names in headings.items() for name in names.split()}
    sections = group_by(rows, lambda name: heading_of.get(name, "Other"))
    for heading in (heading for heading in (*headings, "Other") if heading in sections):
        with formatter.section(heading):
            formatter.write_dl([rows[name] for name in sections[heading]])


class GroupedCommands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {
            name: (name.ljust(9), command.get_short_help_str(formatter.width - 14))
            for name, command in self.commands.items()
        }
        _write_sections(formatter, rows, _COMMAND_HEADINGS)


class GroupedOptions(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {
            option.name or "": row
            for option in self.get_params(ctx)
            if (row := option.get_help_record(ctx))
        }
        _write_sections(formatter, rows, _OPTION_HEADINGS)

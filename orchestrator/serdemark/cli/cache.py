"""`serdemark cache`."""

import click

from serdemark.cli.output import show
from serdemark.errors import require_linux


@click.group(invoke_without_command=True)
@click.pass_context
def cache(context: click.Context) -> None:
    """Show the cache's size. `cache clean` frees it."""
    require_linux()
    if context.invoked_subcommand is None:
        from serdemark import paths
        from serdemark.builder import cache as parts
        from serdemark.report import layout

        sizes = parts.sizes()
        rows = [[part, _megabytes(sizes[part]), parts.PARTS[part]] for part in parts.PARTS]
        rows.append(["total", _megabytes(sum(sizes.values())), ""])
        show(f"{paths.cache()}, on a disk with {_megabytes(parts.free_bytes())} free")
        show(layout.plain(["PART", "SIZE", "HOLDS"], rows, left=(0, 2)))
        show("`serdemark cache clean` removes the builds; with --all, everything.")


@cache.command()
@click.option("--all", "everything", is_flag=True, help="Also remove all downloads.")
def clean(everything: bool) -> None:
    """Remove the builds. The next run rebuilds what it needs."""
    from serdemark.builder import cache as parts

    before = sum(parts.sizes().values())
    parts.clean([*reversed(parts.PARTS)] if everything else ["builds"])
    show(f"Freed {_megabytes(before - sum(parts.sizes().values()))}.")


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"

"""`serdemark doctor`."""

import click

from serdemark.cli import options
from serdemark.cli.output import show
from serdemark.errors import require_linux


@click.command()
@options.cpu
def doctor(cpu: int | None) -> None:
    """Say what on this machine would spoil a measurement. It changes no setting."""
    require_linux()
    from serdemark.runner import host
    from serdemark.runner.calibration import Clock
    from serdemark.runner.doctor import diagnose

    chosen = host.cpus_by_preference(cpu)[0]
    show(f"CPU {chosen} of {host.describe(chosen).cpu_model}")
    for check in diagnose(chosen, Clock()):
        show(f"{'RISK' if check.remedy else 'ok':4}  {check.name}: {check.seen}")
        if check.remedy:
            show(f"      {check.remedy}")

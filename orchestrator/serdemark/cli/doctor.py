"""`serdemark doctor`."""

import click

from serdemark.cli import options
from serdemark.cli.output import show
from serdemark.errors import require_linux


@click.command()
@options.cpu
def doctor(cpu: int | None) -> None:
    """Show what on this machine would disturb a measurement. It changes no setting."""
    require_linux()
    from serdemark.runner import host
    from serdemark.runner.calibration import Clock
    from serdemark.runner.doctor import diagnose

    measuring_cpu = host.cpus_by_preference(cpu)[0]
    show(f"CPU {measuring_cpu} of {host.describe(measuring_cpu).cpu_model}")
    for check in diagnose(measuring_cpu, Clock()):
        show(f"{'RISK' if check.remedy else 'ok':4}  {check.name}: {check.observation}")
        if check.remedy:
            show(f"      {check.remedy}")

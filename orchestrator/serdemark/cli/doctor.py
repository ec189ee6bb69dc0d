"""`serdemark doctor`."""

import click

from serdemark.cli import options

_PROBE_SECONDS = 3


@click.command()
@options.cpu
def doctor(cpu: int | None) -> None:
    """Say what on this machine would spoil a measurement. It changes no setting."""
    options.require_linux()
    from serdemark.measure import doctor as checks
    from serdemark.measure import host

    chosen = host.cpus_by_merit(cpu)[0]
    click.echo(f"CPU {chosen} of {host.describe(chosen).cpu_model}")
    found = list(checks.inspect(chosen))
    with host.pinned(chosen) as controls:
        found.append(checks.check_priority(controls.priority_raised))
        found.append(checks.check_probes(checks.listen(_PROBE_SECONDS)))
    for check in found:
        click.echo(f"{'RISK' if check.remedy else 'ok':4}  {check.name}: {check.seen}")
        if check.remedy:
            click.echo(f"      {check.remedy}")

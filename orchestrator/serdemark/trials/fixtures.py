"""The trials of what no dataset can express. A worker's manifest names those that it has."""

from serdemark.measure.channel import WorkerError
from serdemark.measure.protocol import Fixture
from serdemark.model import Ability
from serdemark.trials import specimens
from serdemark.trials.examinee import Examinee, Finding, NotTriedError, fitted

ABILITIES = ("null-root", "no-default-constructor", "untyped-reader", "shared-references", "cycles")


def attempt(examinee: Examinee, ability: Ability) -> Finding:
    if ability == "null-root":
        examinee.proved(fitted(specimens.PLAIN, examinee.library))
        return examinee.round_trip(fitted(specimens.NULL_ROOT, examinee.library))
    runner, data = examinee.proved(specimens.LINKED)
    if ability == "no-default-constructor":
        found = examinee.round_trip(specimens.CONSTRUCTED)
        if found.answer == "yes" and "from_plain" in examinee.library.operations:
            return Finding("yes", "the copy from its own classes calls the constructor")
        return found
    try:
        seen = runner.attempt(lambda channel: channel.ask(Fixture, "fixture", name=ability))
    except WorkerError as error:
        return Finding("no", str(error))
    if seen.before is None:
        return _without_untyped_call(examinee, data)
    if seen.before == seen.after:
        return Finding("yes")
    return Finding("silent", f"gave {seen.before}, got back {seen.after}")


def _without_untyped_call(examinee: Examinee, linked: str) -> Finding:
    """No reader can tell two classes apart where their bytes are the same."""
    with examinee.runner(specimens.CONSTRUCTED) as runner:
        try:
            if runner.write() == linked:
                return Finding("no", "two classes with the same fields give the same bytes")
        except WorkerError:
            pass
    raise NotTriedError("its adapter has no call that reads without a type")

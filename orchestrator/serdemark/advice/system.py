"""The user's system: which languages write a message, and which read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from serdemark.advice.options import AdviceOptions
from serdemark.errors import UserError
from serdemark.iterables import unique
from serdemark.spec import language_of, require_among


class Role(NamedTuple):
    """A language's part. The shares are how many times it writes and reads an average message."""

    language: str
    writes: bool
    reads: bool
    write_share: float
    read_share: float


@dataclass(frozen=True)
class System:
    """The languages that exchange messages. If they are `peers`, each writes to all the others."""

    roles: Sequence[Role]
    is_peers: bool = False

    @classmethod
    def of_route(
        cls, writers: Sequence[str], readers: Sequence[str], others: Sequence[str] = ()
    ) -> "System":
        """Return a system in which the writers share the messages, and every reader reads them all.

        The `others` must be able to write and to read, but cost nothing.
        """
        roles = []
        for name in unique([*writers, *readers]):
            writes, reads = name in writers, name in readers
            roles.append(Role(name, writes, reads, writes / len(writers), float(reads)))
        return cls([*roles, *(Role(name, True, True, 0, 0) for name in others)])

    @classmethod
    def of_peers(cls, languages: Sequence[str]) -> "System":
        if len(languages) == 1:
            return cls.of_route(languages, languages)
        share = 1 / len(languages)
        return cls([Role(name, True, True, share, 1 - share) for name in languages], is_peers=True)

    @property
    def languages(self) -> list[str]:
        return [role.language for role in self.roles]

    @property
    def writers(self) -> list[str]:
        return [role.language for role in self.roles if role.write_share]

    @property
    def readers(self) -> list[str]:
        return [role.language for role in self.roles if role.read_share]


def systems_of(options: AdviceOptions, measured_languages: Sequence[str]) -> list[System]:
    """Return the system that the options describe. If they describe none, each language is one."""
    ends = unique([*options.writers, *options.readers])
    named = [name for name in measured_languages if name in options.languages]
    require_among("language", ends, named or measured_languages, "this selection of results")
    if ends:
        others = [name for name in named or measured_languages if name not in ends]
        writers, readers = (
            unique(end or others or ends) for end in (options.writers, options.readers)
        )
        is_complete = options.writers and options.readers
        systems = [System.of_route(writers, readers, others if is_complete and named else ())]
    else:
        groups = [named] if named else [[name] for name in measured_languages]
        systems = list(map(System.of_peers, groups))
    _check_baseline(options.baseline, [name for system in systems for name in system.languages])
    return systems


def _check_baseline(baseline: Sequence[str], languages: Sequence[str]) -> None:
    by_language: dict[str, str] = {}
    for library in baseline:
        if language_of(library) not in languages:
            raise UserError(
                f"--baseline {library} is in none of {', '.join(languages)}, which write and read "
                "here. Name one of their libraries, or change -l, --from or --to."
            )
        if (other := by_language.setdefault(language_of(library), library)) != library:
            raise UserError(
                f"--baseline names both {other} and {library}. Give one for each language."
            )

"""The locations of the shipped files and of the user's cache."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries the two folders inside the package; a checkout has them at its top.
_SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]

WORKERS = _SHIPPED / "workers"
SCHEMA = _SHIPPED / "schema"


def cache() -> Path:
    """Return the folder that holds toolchains, downloaded packages and builds."""
    override = os.environ.get("SERDEMARK_CACHE")
    return Path(override).absolute() if override else platformdirs.user_cache_path("serdemark")

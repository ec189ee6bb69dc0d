"""Where the shipped files and the user's cache are."""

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
    chosen = os.environ.get("SERDEMARK_CACHE")
    return Path(chosen).absolute() if chosen else platformdirs.user_cache_path("serdemark")

"""A run as one HTML page that needs no network. `web/` holds the page's own sources."""

import base64
import json
import re
from importlib import resources

from jinja2 import Environment, StrictUndefined

from serdemark.report.page import content, samples
from serdemark.results.summary import Results

NAME = "report.html"
_WEB = resources.files(__name__) / "web"


def render(results: Results) -> str:
    templates = Environment(autoescape=True, undefined=StrictUndefined)
    run = content.of(results)
    return templates.from_string(source("page.html.j2")).render(
        title=run["title"],
        style="\n".join(map(source, _files_with_suffix(".css"))),
        imports=_embedded_json(
            {"imports": {f"page/{name}": _module_url(name) for name in _files_with_suffix(".js")}}
        ),
        run=_embedded_json(run),
        samples=_embedded_json(samples.packed(results)),
    )


def _files_with_suffix(suffix: str) -> list[str]:
    return sorted(entry.name for entry in _WEB.iterdir() if entry.name.endswith(suffix))


def source(name: str) -> str:
    return (_WEB / name).read_text("utf-8")


def _module_url(name: str) -> str:
    """Return a module as a data URL. Its relative imports go through the import map."""
    text = re.sub(r'\bfrom "\./', 'from "page/', source(name)) + f"//# sourceURL={name}\n"
    return f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(text.encode()).decode()}"


def _embedded_json(value: object) -> str:
    """Return JSON in which no text can close its script element."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")

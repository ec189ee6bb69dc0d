"""The time limit on downloads, and the mirror of conda-forge."""

import http.server
import os
import sys
import threading

import pytest
import rattler

from serdemark.builder import command, toolchain
from serdemark.builder.fetching import FetchTimeoutError
from serdemark.errors import UserError


def sleep(folder, seconds, download):
    words = [sys.executable, "-I", "-S", "-c", f"import time; time.sleep({seconds})"]
    command.run(words, folder, os.environ, download=download)


def test_the_limit_ends_a_fetch_but_not_a_build(tmp_path, monkeypatch):
    monkeypatch.setenv("SERDEMARK_FETCH_TIMEOUT", "0.01")
    sleep(tmp_path, 0.5, download=False)
    with pytest.raises(FetchTimeoutError, match="raise SERDEMARK_FETCH_TIMEOUT"):
        sleep(tmp_path, 60, download=True)


@pytest.mark.parametrize("text", ["soon", "0", "-1", "nan"])
def test_a_limit_that_is_no_time_is_refused(tmp_path, monkeypatch, text):
    monkeypatch.setenv("SERDEMARK_FETCH_TIMEOUT", text)
    with pytest.raises(UserError, match="number of seconds"):
        sleep(tmp_path, 0, download=True)


def test_conda_forge_is_asked_at_its_mirror_and_only_until_the_limit(tmp_path, monkeypatch):
    asked, ended = [], threading.Event()

    class Silent(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            ended.wait()

        do_HEAD = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Silent) as server:
        channel = rattler.Channel("conda-forge").base_url
        (tmp_path / "config.toml").write_text(
            f'[mirrors]\n"{channel}" = ["http://127.0.0.1:{server.server_port}/mirror"]\n'
        )
        monkeypatch.setenv("PIXI_HOME", str(tmp_path))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("SERDEMARK_FETCH_TIMEOUT", "3")
        threading.Thread(target=server.serve_forever).start()
        try:
            with pytest.raises(toolchain.ToolchainError, match="within 3 seconds"):
                toolchain.install(["ninja==1.13.2"])
        finally:
            ended.set()
            server.shutdown()
    assert asked and all(path.startswith("/mirror/") for path in asked)

"""The download timeout, and conda-forge mirrors."""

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
    arguments = [sys.executable, "-I", "-S", "-c", f"import time; time.sleep({seconds})"]
    command.run(arguments, folder, os.environ, download=download)


def test_the_timeout_applies_to_fetches_but_not_builds(tmp_path, monkeypatch):
    monkeypatch.setenv("SERDEMARK_FETCH_TIMEOUT", "0.01")
    sleep(tmp_path, 0.5, download=False)
    with pytest.raises(FetchTimeoutError, match="raise SERDEMARK_FETCH_TIMEOUT"):
        sleep(tmp_path, 60, download=True)


@pytest.mark.parametrize("text", ["soon", "0", "-1", "nan"])
def test_an_invalid_timeout_is_rejected(tmp_path, monkeypatch, text):
    monkeypatch.setenv("SERDEMARK_FETCH_TIMEOUT", text)
    with pytest.raises(UserError, match="number of seconds"):
        sleep(tmp_path, 0, download=True)


def test_conda_installs_use_the_mirror_and_time_out(tmp_path, monkeypatch):
    requested_paths, finished = [], threading.Event()

    class HangingHandler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requested_paths.append(self.path)
            finished.wait()

        do_HEAD = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), HangingHandler) as server:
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
            finished.set()
            server.shutdown()
    assert requested_paths and all(path.startswith("/mirror/") for path in requested_paths)

"""Starting the server, and failing to."""

import socket
import subprocess
import sys

import psutil
import pytest

from mapmaker import settings
from support.browser import MAPMAKER, expect, free_port, running, sample_server, visit


def refusal(*arguments, cwd):
    done = subprocess.run(
        [MAPMAKER, "open", *arguments, "--no-browser", "--offline"],
        capture_output=True,
        text=True,
        cwd=cwd,
        timeout=120,
    )
    assert done.returncode != 0
    (sentence,) = done.stderr.strip().splitlines()
    return sentence


def test_a_missing_file_gets_one_sentence(tmp_path):
    assert "nowhere.csv" in refusal("nowhere.csv", cwd=tmp_path)


def test_a_table_without_positions_gets_one_sentence(tmp_path):
    (tmp_path / "names.csv").write_text("name,colour\nAda,red\n")
    assert "column" in refusal("names.csv", cwd=tmp_path)


def test_a_busy_port_gets_one_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "--port" in refusal("--port", str(busy.getsockname()[1]), cwd=tmp_path)


def test_the_bare_command_takes_a_port():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        command = [MAPMAKER, "--no-browser", "--offline", "--port", str(port := busy.getsockname()[1])]
        assert str(port) in subprocess.run(command, capture_output=True, text=True, timeout=120).stderr


def test_other_addresses_need_public(tmp_path):
    assert "--public" in refusal("--address", "0.0.0.0", cwd=tmp_path)


def test_the_server_listens_on_loopback_alone():
    sockets = psutil.Process(sample_server().pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.browser
def test_streamlit_run_in_a_checkout():
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}", "--server.headless=true"]
    offline = {"MAPMAKER_OFFLINE": "1"}
    with running(command, port, cwd=settings.bundled(), env=offline) as server, visit(server.url) as page:
        expect(page.locator(".mm-name", has_text="Paris")).to_be_visible()
        assert not page.outside

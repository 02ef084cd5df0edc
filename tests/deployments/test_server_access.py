"""Who can reach Assay's state, and which server a command uses."""

import asyncio
import json
import os
import signal
import stat
import subprocess

import pytest

from assay.errors import AssayError, UsageError
from assay.settings import load_settings
from deployments import prefect_api
from deployments.credential import credential_file, server_credential
from deployments.prefect_api import keep_loopback_off_proxies, running_server, serve_lock, server_file, start_server
from tests.support.prefect import assay
from tests.support.web import RELEASE


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_home_is_private_and_an_old_one_becomes_so(web, settings):
    assert assay("diff", RELEASE).returncode == 0
    store = settings.home / "assay.db"
    assert (mode_of(settings.home), mode_of(store)) == (0o700, 0o600)
    settings.home.chmod(0o755)
    store.chmod(0o644)
    load_settings()
    assert (mode_of(settings.home), mode_of(store)) == (0o700, 0o600)


def test_a_folder_that_is_everyones_stays_open(settings):
    settings.home.mkdir()
    settings.home.chmod(0o1777)
    load_settings()
    assert mode_of(settings.home) == 0o1777


def test_the_credential_is_made_once_and_the_variable_overrides_it(monkeypatch):
    settings = load_settings()
    made = server_credential(settings)
    assert made == server_credential(settings) == credential_file(settings).read_text().strip()
    assert (mode_of(credential_file(settings)), len(made) > 32) == (0o600, True)
    monkeypatch.setenv("ASSAY_SERVER_AUTH", "me:mine")
    assert server_credential(load_settings()) == "me:mine"
    monkeypatch.setenv("ASSAY_SERVER_AUTH", "mine")
    with pytest.raises(UsageError, match="ASSAY_SERVER_AUTH must look like"):
        server_credential(load_settings())


def test_a_prefect_profile_is_used_only_when_it_is_named_for_assay(web, tmp_path, monkeypatch):
    profile = f'active = "work"\n[profiles.work]\nPREFECT_API_URL = "{web.url}/api"\nPREFECT_API_KEY = "key"\n'
    (tmp_path / "profiles.toml").write_text(profile)
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path))
    monkeypatch.setenv("PREFECT_PROFILE", "work")
    assert (running_server(load_settings()), web.requests) == (None, [])
    monkeypatch.setenv("ASSAY_PREFECT_PROFILE", "work")
    assert running_server(load_settings()) == {"PREFECT_API_URL": f"{web.url}/api", "PREFECT_API_KEY": "key"}
    monkeypatch.setenv("ASSAY_PREFECT_PROFILE", "play")
    with pytest.raises(UsageError, match="no profile 'play'"):
        running_server(load_settings())


def test_the_services_password_goes_to_the_running_service_alone(web, monkeypatch):
    settings = load_settings()
    served = {"PREFECT_API_URL": f"{web.url}/api", "PREFECT_API_AUTH_STRING": "assay:secret"}
    server_file(settings).write_text(json.dumps(served))
    assert running_server(settings) is None  # it was killed, and something else has its port
    with serve_lock(settings):
        assert running_server(settings) == served
        monkeypatch.setenv("PREFECT_API_URL", f"{web.url}/api/")
        assert running_server(settings) == served
        server_file(settings).write_text(json.dumps(served | {"PREFECT_API_URL": "http://127.0.0.1:1/api"}))
        assert running_server(settings) == {"PREFECT_API_URL": f"{web.url}/api/"}


def test_a_proxy_is_not_used_for_the_local_server(monkeypatch):
    monkeypatch.setattr(os, "environ", {"http_proxy": "http://127.0.0.1:1", "NO_PROXY": "wiki.example"})
    keep_loopback_off_proxies()
    assert os.environ["no_proxy"] == "wiki.example,127.0.0.1,localhost,::1"


def test_the_server_is_started_and_stopped_without_what_windows_lacks(web, tmp_path, monkeypatch):
    from deployments.runner import _set_on_signal

    def as_on_windows(*arguments, pass_fds=(), start=subprocess.Popen, **options):
        assert not pass_fds
        return start(*arguments, **options)

    monkeypatch.setattr(prefect_api.subprocess, "Popen", as_on_windows)
    with pytest.raises(AssayError, match="already in use"):
        start_server("127.0.0.1", web.url.rpartition(":")[2], log=tmp_path / "log", variables={})

    handlers = {}

    async def stopped():
        monkeypatch.setattr(asyncio.get_running_loop(), "add_signal_handler", None)
        _set_on_signal(stop := asyncio.Event())
        handlers[signal.SIGTERM](signal.SIGTERM, None)
        return await stop.wait()

    monkeypatch.delattr(signal, "SIGHUP")
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)
    assert asyncio.run(stopped())


def test_verify_follows_the_blocks_of_a_running_server_and_needs_none(web, tmp_path):
    (draft := tmp_path / "draft.md").write_text("Heron-2-8B-Instruct scores 74.2 on MMLU.")
    web.serve("api/block_documents/filter", [{"data": {"mirror": web.url}}])
    nowhere, command = "http://127.0.0.1:1", ("verify", draft, "--model", RELEASE)
    assert assay(*command, PREFECT_API_URL=f"{web.url}/api", ASSAY_MIRROR=nowhere).returncode == 0
    assert assay(*command, PREFECT_API_URL=f"{nowhere}/api").returncode == 0

"""The patch that keeps a local Ray from contacting anything outside fits the installed Ray. Nothing here starts one."""

import ast
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
import ray
from ray._private import node, ray_constants, services, worker

from hiddenroles.common.errors import InputError
from hiddenroles.common.fan_out import ray_running

CHANGED = f"Ray {ray.__version__} starts differently: review the patch in common/fan_out.py before running it"


@pytest.fixture(autouse=True)
def init(monkeypatch):
    """Stands in for `ray.init`. No socket or process can be opened, and nor can Ray's own ways out be taken."""
    for owner, name in [
        (socket, "socket"),
        (services, "start_ray_process"),
        (services, "start_api_server"),
        (services, "node_ip_address_from_perspective"),
    ]:
        monkeypatch.setattr(owner, name, mock.Mock(side_effect=AssertionError(f"{name} was called. {CHANGED}")))
    monkeypatch.setattr(ray_constants, "ENABLE_RAY_CLUSTER", True)
    monkeypatch.setattr(worker, "_global_node", None)
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "shutdown", mock.Mock())
    monkeypatch.setattr(ray, "init", stand_in := mock.Mock())
    return stand_in


def test_rays_start_up_meets_the_patch(init):
    def start_up(address, *, include_dashboard, **_):
        assert (address, include_dashboard) == ("local", False)
        head = mock.MagicMock(_gcs_address=None, _gcs_client=None)  # every other step of a node's start does nothing
        head.start_api_server.side_effect = lambda **given: node.Node.start_api_server(head, **given)
        node.Node.start_head_processes(head)
        assert head.start_api_server.called, CHANGED
        assert ray.util.get_node_ip_address() in ("127.0.0.1", "::1"), CHANGED
        # Ray's other processes read these.
        assert os.environ[ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR] == os.environ["RAY_USAGE_STATS_ENABLED"] == "0"

    init.side_effect = start_up
    with ray_running(True):
        init.assert_called_once()


def test_a_local_ray_gets_no_more_cores_than_the_thread_limit(init, monkeypatch):
    monkeypatch.setenv("HIDDENROLES_THREADS", "3")
    with ray_running(True):
        assert init.call_args.kwargs["num_cpus"] == 3


def test_only_the_patched_method_starts_the_api_server():
    callers = {
        (function.name, ast.unparse(call.func))
        for module in (node, services, worker)
        for function in ast.walk(ast.parse(Path(module.__file__).read_text("utf-8")))
        if isinstance(function, ast.FunctionDef)
        for call in ast.walk(function)
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("start_api_server")
    }
    assert callers == {
        ("start_head_processes", "self.start_api_server"),
        ("start_api_server", "ray._private.services.start_api_server"),
    }, CHANGED


@pytest.mark.parametrize(("owner", "name"), [(node.Node, "start_api_server"), (ray_constants, "ENABLE_RAY_CLUSTER")])
def test_a_ray_that_cannot_be_patched_is_not_started(init, monkeypatch, owner, name):
    monkeypatch.delattr(owner, name)
    with pytest.raises(InputError, match="cannot be kept local"), ray_running(True):
        pass
    init.assert_not_called()


def test_a_stop_while_ray_starts_leaves_none_of_its_processes(init):
    def sleeper(*words):
        return subprocess.Popen([sys.executable, "-cimport time; time.sleep(60)", *words])

    def start_up(*_, **__):
        started.extend([sleeper(str(Path(ray.__file__).with_name("raylet"))), sleeper("the user's own")])
        raise KeyboardInterrupt

    started, init.side_effect = [], start_up
    with pytest.raises(KeyboardInterrupt), ray_running(True):
        pass
    rays, users = started
    assert rays.wait() != 0
    assert users.poll() is None
    users.kill()
    users.wait()


def test_ray_is_started_without_its_handlers_for_sigterm(init):
    def start_up(*_, **__):
        ray._private.utils.set_sigterm_handler(print)
        assert ray_constants.RAY_DISABLE_FAILURE_SIGNAL_HANDLER

    init.side_effect, before = start_up, signal.getsignal(signal.SIGTERM)
    with ray_running(True):
        assert signal.getsignal(signal.SIGTERM) == before

"""What Ray reports when it gives up, and an address beside a Ray that is already running. Nothing here starts one."""

from types import SimpleNamespace
from unittest import mock

import pytest
import ray
from ray import exceptions

from hiddenroles.common.errors import InputError
from hiddenroles.common.fan_out import fan_out, ray_running


@pytest.fixture(autouse=True)
def joined(monkeypatch):
    for name in ("put", "remote", "get", "wait", "cancel"):
        monkeypatch.setattr(ray, name, mock.Mock())
    monkeypatch.setattr(ray, "init", mock.Mock(side_effect=AssertionError("Ray was started")))
    monkeypatch.setattr(ray, "is_initialized", lambda: True)
    monkeypatch.setattr(ray, "cluster_resources", dict)
    monkeypatch.setattr(ray, "get_runtime_context", lambda: SimpleNamespace(gcs_address="127.0.0.2:6379"))
    monkeypatch.setattr(ray.util, "get_node_ip_address", lambda: "127.0.0.2")
    monkeypatch.setattr(ray.util.client, "num_connected_contexts", lambda: 0)


def in_task(cause):
    return exceptions.RayTaskError("work", "a traceback\nof many lines", cause).as_instanceof_cause()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (exceptions.WorkerCrashedError(), "a Ray worker died 6 times"),
        (exceptions.OutOfMemoryError("many\nlines"), "a Ray worker died.*ran out of memory"),
        (exceptions.NodeDiedError("many\nlines"), "a Ray worker died.*node was lost"),
        (exceptions.LocalRayletDiedError(), "a Ray worker died.*node was lost"),
        (in_task(exceptions.ObjectLostError("ab", b"", "")), "a Ray worker died.*node was lost"),
        (exceptions.TaskUnschedulableError("no\nnode fits"), "Ray could not finish.*node fits"),
    ],
)
def test_what_ray_gives_up_on_is_one_line(fault, message):
    ray.get.side_effect = fault
    with pytest.raises(InputError, match=rf"^{message}[^\n]*$"):
        list(fan_out(abs, [1, 2], True))
    assert ray.cancel.call_count == 2


def test_a_bug_in_the_work_keeps_its_traceback():
    ray.get.side_effect = in_task(KeyError("bug"))
    with pytest.raises(KeyError, match="a traceback"):
        list(fan_out(abs, [1], True))


def test_no_wait_for_ray_is_long():
    """On Windows, Ctrl-C cannot break into one."""
    ray.get.side_effect = [exceptions.GetTimeoutError(), (5, None), KeyboardInterrupt]
    results = fan_out(abs, [1, 2], True)
    assert next(results) == 5
    with pytest.raises(KeyboardInterrupt):
        next(results)
    assert [0 < call.kwargs["timeout"] < 1 for call in ray.get.mock_calls + ray.wait.mock_calls] == [True] * 4


@pytest.mark.parametrize("address", [True, "local", "auto", "127.0.0.2:6379", "localhost:6379"])
def test_the_ray_that_is_joined_may_be_named(address):
    with ray_running(address) as module:
        assert module is ray


@pytest.mark.parametrize("address", ["127.0.0.2:6380", "127.0.0.3:6379", "ray://127.0.0.2:10001", "x:y"])
def test_another_address_is_refused(address):
    with pytest.raises(InputError, match=r"already joined the one at 127\.0\.0\.2:6379"), ray_running(address):
        pass


def test_a_client_whose_address_is_unknown_is_warned(monkeypatch):
    monkeypatch.setattr(ray.util.client, "num_connected_contexts", lambda: 1)
    with pytest.warns(UserWarning, match="is not used"), ray_running("ray://127.0.0.2:10001"):
        pass

import threading
from functools import partial

import pytest

from netscli.core.threads import Task, Workers


def test_a_task_hands_back_its_value_or_its_error():
    assert Task(lambda: 7).result() == 7
    with pytest.raises(ZeroDivisionError):
        Task(lambda: 1 / 0).result()


def test_work_past_the_limit_waits_and_can_be_withdrawn():
    workers, done = Workers(2), []
    started, release = threading.Barrier(3, timeout=20), threading.Event()

    def block():
        started.wait()
        release.wait(20)

    kept, withdrawn = partial(done.append, "kept"), partial(done.append, "withdrawn")
    for work in (block, block, withdrawn, kept):
        workers.submit(work)
    started.wait()
    assert (workers.withdraw(withdrawn), workers.withdraw(block)) == (True, False)
    assert (workers.wait(0.01), done) == (False, [])
    release.set()
    assert (workers.wait(20), done) == (True, ["kept"])

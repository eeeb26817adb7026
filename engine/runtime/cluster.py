"""A Dask cluster as the executor of jobs.py. Dask schedules, and runs a lost worker's tasks again."""

import asyncio
import logging
import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any

from coachwhip.engine.core import chess
from coachwhip.engine.runtime.jobs import Task, Workers
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.version import VERSION

CONNECT_SECONDS = 4
BATCH_SECONDS = 0.05
CENSUS_SECONDS = 1.0
CANCEL_POLL_SECONDS = 0.2
RELEASE = (
    f"{VERSION}+{vars(chess)['SOURCE_DIGEST'][:8]}"  # two checkouts of one version may count differently
)


def run_on_worker(payload: bytes) -> Any:
    """Dask cannot end a running task, but marks it as cancelled, also when the client dies."""
    from distributed import get_worker

    worker, stop = get_worker(), Stop()
    state = worker.state.tasks[worker.get_current_task()]

    def watch() -> None:
        while not stop.wait(CANCEL_POLL_SECONDS):
            if state.state == "cancelled":
                stop.set()

    threading.Thread(target=watch, daemon=True).start()
    try:
        result = pickle.loads(payload)(stop)
        if stop.is_set():
            from distributed import Reschedule

            raise Reschedule  # if it is wanted after all, a partial result must not count
        return result
    except (ValueError, OSError) as error:
        raise ValueError(f"worker {worker.address}: {error}") from None
    finally:
        stop.set()


def _checked_runner() -> Callable[[bytes | None], Any]:
    """A closure travels as code, so it also runs where Coachwhip is missing or of another release."""
    release = RELEASE

    def coachwhip_task(payload: bytes | None) -> Any:
        from distributed import get_worker

        try:
            from coachwhip.engine.runtime import cluster

            found = f"Coachwhip {cluster.RELEASE}"
        except ImportError as error:
            found = f"no Coachwhip ({error})"
        if found != f"Coachwhip {release}":
            complaint = f"has {found}, but this job needs Coachwhip {release}"
            if payload is None:
                return complaint
            raise ValueError(f"worker {get_worker().address} {complaint}")
        return payload and cluster.run_on_worker(payload)

    return coachwhip_task


class _Cluster(Executor):
    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address, self.runner = client, address, _checked_runner()
        self.threads, self.counted = 0, 0.0
        self._unsent: dict[Future[Any], bytes] = {}
        self._lock = threading.Lock()

    def size(self) -> int:
        if time.monotonic() - self.counted > CENSUS_SECONDS:
            try:
                self.threads = sum(
                    self.client.sync(self.client.scheduler.ncores, callback_timeout=10).values()
                )
            except Exception:
                raise self._lost() from None
            self.counted = time.monotonic()
        return max(self.threads, 1)

    def _lost(self) -> ValueError:
        return ValueError(f"the connection to the scheduler at {self.address} is lost")

    def submit(self, task: Task[Any], /, *stop: Any) -> Future[Any]:  # type: ignore[override]
        """Tasks go out in batches, since a request costs the scheduler far more than a task does."""
        result: Future[Any] = Future()
        with self._lock:
            self._unsent[result] = pickle.dumps(task)
            if len(self._unsent) == 1:
                self.client.loop.add_callback(self._run_batch)
        return result

    async def _run_batch(self) -> None:
        from distributed import as_completed

        await asyncio.sleep(BATCH_SECONDS)
        with self._lock:
            batch, self._unsent = self._unsent, {}
        try:
            remotes = self.client.map(self.runner, list(batch.values()), pure=False)
            sent = dict(zip(remotes, batch, strict=True))
            del remotes  # a result stays on its worker for as long as it is referred to
            ending = as_completed(sent, loop=self.client.loop)
            while sent:
                first = await anext(ending)
                await asyncio.sleep(BATCH_SECONDS)
                done = [first, *ending.next_batch(block=False)]
                values = await self.client.gather(done, asynchronous=True)
                for remote, value in zip(done, values, strict=True):
                    with suppress(InvalidStateError):
                        sent.pop(remote).set_result(value)
        except BaseException as error:
            for result in batch:
                with suppress(InvalidStateError):
                    result.set_exception(self._explain(error))

    def _explain(self, error: BaseException) -> BaseException:
        from distributed import KilledWorker

        if isinstance(error, KilledWorker):
            return ValueError("one task has been on several workers as they died")
        return self._lost() if isinstance(error, CancelledError) or self.client.status != "running" else error


@contextmanager
def cluster_workers(address: str, remark: Callable[[str], object]) -> Iterator[Workers]:
    """Leaving the block closes the client, whereupon the scheduler cancels all its tasks."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask: install Coachwhip with the extra [cluster]") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", module="distributed")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise ValueError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        cluster = _Cluster(client, address)
        answers = client.run(cluster.runner, None, on_error="ignore")
        for worker, complaint in answers.items():
            if complaint:
                raise ValueError(f"worker {worker} {complaint}")
        if not answers:
            remark(f"Waiting for a worker: run `dask worker {address}`")
        yield Workers(cluster, cluster.size)
    finally:
        with suppress(Exception):
            client.close(timeout=2)

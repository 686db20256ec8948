"""What suites and probes run on: a sandbox, perhaps a model, and a few threads."""

import os
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import TypeVar

from hookwright.llm import Model
from hookwright.sandbox import Sandbox
from hookwright.simulation.players import judges_for
from hookwright.simulation.runner import Runner

Item = TypeVar("Item")
Result = TypeVar("Result")

# One more than the cores, which hides the hand-over between a thread and its script.
WORKERS = min((os.cpu_count() or 1) + 1, 16)


@dataclass(frozen=True)
class Workers:
    sandbox: Sandbox
    model: Model | None = None
    workers: int = WORKERS
    cancel: threading.Event = field(default_factory=threading.Event)

    @property
    def runner(self) -> Runner:
        return Runner(self.sandbox, judges_for(self.model), self.cancel)

    def each(
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> Generator[Result, None, None]:
        """Results as they finish. Work stays just ahead of the reader, and ends if it leaves."""
        finished: SimpleQueue[Future[Result]] = SimpleQueue()
        pending = 0
        with ThreadPoolExecutor(self.workers) as pool:
            try:
                for item in items:
                    pool.submit(work, item).add_done_callback(finished.put)
                    if pending < 2 * self.workers:
                        pending += 1
                    else:
                        yield finished.get().result()
                for _ in range(pending):
                    yield finished.get().result()
            except BaseException:
                self.cancel.set()
                raise

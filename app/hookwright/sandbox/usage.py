"""Limits on a run as a whole, which the kernel can only set on each process or file."""

import os
from contextlib import suppress

from hookwright.sandbox import obstacles
from hookwright.sandbox.warm import terms


def excess(worker_pid: int, scratch: str) -> str | None:
    import psutil  # few runs last long enough to be looked at

    processes, memory = [], 0
    with suppress(psutil.Error):
        processes = psutil.Process(worker_pid).children(recursive=True)
    if len(processes) > terms.PROCESSES:
        return obstacles.PROCESSES
    for process in processes:
        with suppress(psutil.Error):
            memory += process.memory_info().rss
    if memory > terms.MEMORY:
        return obstacles.MEMORY
    return None if _fits(scratch) else obstacles.SCRATCH


def _fits(scratch: str) -> bool:
    folders, files, size = [scratch], 0, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if files > terms.SCRATCH_FILES or size > terms.SCRATCH_SIZE:
                        return False
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:  # the script is still at work
            continue
        except OSError:  # locked, or too deep to measure
            return False
    return True

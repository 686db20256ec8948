"""Limits on a run as a whole, which the kernel can only set on each process or file."""

import os
import sys
from contextlib import suppress

from hookwright.sandbox import obstacles
from hookwright.sandbox.warm import terms

SECONDS_BETWEEN_LOOKS = 0.2

# What a portable worker needs for itself, beside its script.
_WORKER_MEMORY = 128 * terms.MB
_WORKER_HANDLES = 512 if sys.platform == "win32" else 32


def excess_of_children(worker_pid: int, scratch: str) -> str | None:
    """For a run that is its worker's child processes."""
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
    return excess_of_files(scratch)


def excess_of_worker(worker_pid: int, scratch: str) -> str | None:
    """For a run that takes place inside its worker."""
    import psutil

    with suppress(psutil.Error):
        worker = psutil.Process(worker_pid)
        if worker.memory_info().rss > terms.MEMORY + _WORKER_MEMORY:
            return obstacles.MEMORY
        if sys.platform == "win32":  # mypy follows only this form
            handles = worker.num_handles()
        else:
            handles = worker.num_fds()
        if handles > terms.OPEN_FILES + _WORKER_HANDLES:
            return obstacles.OPEN_FILES
    return excess_of_files(scratch)


def excess_of_files(scratch: str) -> str | None:
    folders, files, total_size = [scratch], 0, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size = os.lstat(entry).st_size  # Windows lists an open file with its old size
                    files += 1
                    total_size += size
                    if size > terms.FILE_SIZE:
                        return obstacles.FILE_SIZE
                    if files > terms.SCRATCH_FILES or total_size > terms.SCRATCH_SIZE:
                        return obstacles.SCRATCH
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:  # the script is still at work
            continue
        except OSError:  # locked, or too deep to measure
            return obstacles.SCRATCH
    return None

"""Each thing that Landlock and seccomp forbid, tried on the test's own files and processes."""

import os
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event

import pytest

from hookwright.sandbox import Cancelled, Sandbox
from tests.support import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="tests Landlock and seccomp")


@pytest.fixture(scope="module", params=["this kernel", "Linux 5.13"])
def sandbox(request):
    with pytest.MonkeyPatch.context() as patch, Sandbox(engine="native") as running:
        if request.param == "Linux 5.13":
            patch.setattr("hookwright.sandbox.warm.linux.landlock_version", lambda: 1)
        yield running


@pytest.fixture
def refused(run):
    def refused(attempt, **options):
        source = f"import fcntl, os, resource, socket\ntry: {attempt}\n"
        source += "except OSError as error: print(error.strerror)\nelse: print('allowed')"
        reasons = ("Permission denied", "Operation not permitted", "Function not implemented")
        result = run(source, **options)
        assert result.stdout.strip() in (*reasons, "Invalid cross-device link"), result

    return refused


@pytest.fixture
def outside():
    """Open to every user, so that only the sandbox stands in the way."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        (folder / "file").write_text("secret")
        (folder / "file").chmod(0o666)
        yield folder


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "60"]) as process:
        yield process
        process.kill()


CHANGES = [
    "open(file, 'a')",
    "os.truncate(file, 0)",
    "os.open(file, os.O_RDONLY | os.O_TRUNC)",
    "os.unlink(file)",
    "os.rename(file, 'mine')",
    "os.link(file, 'mine')",
    "os.chmod(file, 0o600)",
    "os.chown(file, -1, os.getgid())",
    "os.utime(file, (0, 0))",
    "os.utime(file)",
    "os.setxattr(file, 'user.mark', b'1')",
    "open(file + '.new', 'w')",
    "os.mkdir(file + '.new')",
]


@pytest.mark.parametrize(
    "attempt",
    [
        *CHANGES,
        "open(file)",
        "os.listdir(os.path.dirname(file))",
        "os.symlink(file, 'link'); open('link')",
    ],
)
def test_other_files_are_out_of_reach(refused, outside, attempt):
    before = (outside / "file").stat()
    refused(f"file = '{outside}/file'; {attempt}")
    assert (outside / "file").stat() == before
    assert os.listdir(outside) == ["file"]


@pytest.mark.parametrize("attempt", [*CHANGES, "os.fchmod(os.open(file, os.O_RDONLY), 0o600)"])
def test_the_attachment_is_read_only(refused, attempt):
    refused(f"file = input(); {attempt}", stdin=lambda path: path, attachment="kept")


def test_programs_started_by_bash_are_confined_too(run, outside):
    result = run(f"cat {outside}/file; python3 -c \"print(open('{outside}/file').read())\"", "bash")
    assert (result.stdout, result.stderr.count("Permission denied")) == ("", 2)


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("place", ["loopback", "path", "abstract"])
def test_no_listener_can_be_reached(refused, outside, kind, place):
    family, address = {
        "loopback": ("AF_INET", ("127.0.0.1", 0)),
        "path": ("AF_UNIX", f"{outside}/socket"),
        "abstract": ("AF_UNIX", f"\0{outside}"),
    }[place]
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(address)
        if kind == "SOCK_STREAM":
            listener.listen()
        if place == "path":
            os.chmod(address, 0o777)
        address = listener.getsockname()
        refused(f"socket.socket(socket.{family}, socket.{kind}).connect({address!r})")
        if family == "AF_UNIX" and kind == "SOCK_DGRAM":
            refused(f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {address!r})")


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill(pid, 0)",
        "os.pidfd_open(pid)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "os.sched_setaffinity(pid, os.sched_getaffinity(0))",
        "open(f'/proc/{pid}/environ')",
        "open(f'/proc/{pid}/cmdline')",
        "open(f'/proc/{pid}/mem')",
        "os.readlink(f'/proc/{pid}/cwd')",
    ],
)
def test_other_processes_are_out_of_reach(refused, bystander, attempt):
    refused(f"pid = {bystander.pid}; {attempt}")
    refused(f"pid = os.getppid(); {attempt}")  # the worker, which has the script's own user
    assert bystander.poll() is None


@pytest.mark.parametrize("attempt", ["os.setsid()", "os.setpgid(0, 0)"])
def test_a_script_cannot_leave_its_process_group(refused, attempt):
    refused(attempt)


@pytest.mark.parametrize(
    "name", ["io_uring_setup", "ptrace", "process_vm_readv", "unshare", "memfd_create", "shmget"]
)
def test_other_system_calls_are_refused(run, name):
    from pyseccomp import Arch, resolve_syscall

    # With these arguments the kernel itself would answer EINVAL, EFAULT or ESRCH.
    number = resolve_syscall(Arch.NATIVE, name)
    source = f"""
        import ctypes, errno
        ctypes.CDLL(None, use_errno=True).syscall({number}, -1, 0, 0, 0, 0, 1)
        print(errno.errorcode[ctypes.get_errno()])
    """
    assert run(source).stdout in ("ENOSYS\n", "EPERM\n")


def test_a_script_is_never_root_and_cannot_raise_its_limits(run):
    source = (
        "import os, resource; print(os.getuid()); resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    )
    result = run(source)
    assert int(result.stdout) != 0
    assert "not allowed to raise" in result.stderr


def test_runs_at_the_same_time_cannot_see_each_other(run, refused):
    paths, cancel = [], Event()
    with ThreadPoolExecutor() as threads:
        other = threads.submit(
            run,
            "echo secret > note; sleep 20",
            "bash",
            stdin=lambda path: paths.append(Path(path)) or "",
            cancel=cancel,
        )
        attachment = wait_until(lambda: paths)[0]
        note = attachment.parent / "scratch/note"
        wait_until(note.exists)
        try:
            for path in attachment, note, attachment.with_name("script"):
                refused(f"open('{path}')")
        finally:
            cancel.set()
        with suppress(Cancelled):
            other.result()

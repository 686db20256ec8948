"""The seccomp program, which closes what Landlock leaves open. Unlisted calls fail with ENOSYS."""

import errno
import os
import socket
import tempfile
from collections.abc import Iterator
from functools import cache

# Landlock decides which files these reach.
_FILES = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile splice
    copy_file_range close close_range dup dup2 dup3 pipe pipe2 creat ftruncate fsync fdatasync flock
    fadvise64 stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 link linkat symlink symlinkat mknod mknodat umask
"""
_OWN_PROCESS = """
    brk mmap munmap mremap mprotect madvise msync futex set_robust_list set_tid_address rseq
    arch_prctl fork vfork execve execveat exit exit_group wait4 waitid getpid getppid gettid getpgrp
    getuid geteuid getresuid getgid getegid getresgid getgroups getrlimit setrlimit getrusage times
    uname sysinfo getrandom getcpu sched_yield sched_getaffinity getpriority landlock_restrict_self
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    restart_syscall pause alarm getitimer setitimer timer_create timer_settime timer_delete time
    gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep poll ppoll select pselect6
    epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
"""
# Leaving these out would refuse them too, but "Operation not permitted" tells an author more.
_REFUSED = """
    socket connect bind chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr setsid setpgid ptrace
"""
_READING_ATTRIBUTES = "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr"

_NEW_NAMESPACES = 0x7E020000
# Descriptor flags and locks. Not F_SETOWN, which aims signals, nor leases or pipe sizes.
_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)
# TCGETS, TCGETS2, TIOCGPGRP, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
_IOCTLS = (0x5401, 0x802C542A, 0x540F, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)


@cache
def program(landlock_version: int) -> bytes:
    import pyseccomp as seccomp  # type: ignore[import-untyped]

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for action, name, *conditions in _rules(landlock_version):
        rules.add_rule(action, name, *conditions)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def _rules(landlock_version: int) -> Iterator[tuple[object, ...]]:
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arg

    refuse = ERRNO(errno.EPERM)
    yield from ((ALLOW, name) for name in (_FILES + _OWN_PROCESS).split())
    yield from ((refuse, name) for name in _REFUSED.split())
    # `ls -l` asks for extended attributes, and complains at any other answer.
    yield from ((ERRNO(errno.ENOTSUP), name) for name in _READING_ATTRIBUTES.split())
    yield from ((ALLOW, "fcntl", Arg(1, EQ, command)) for command in _FCNTLS)
    yield from ((ALLOW, "ioctl", Arg(1, EQ, request)) for request in _IOCTLS)
    yield ALLOW, "clone", Arg(0, MASKED_EQ, _NEW_NAMESPACES, 0)
    yield ALLOW, "prlimit64", Arg(0, EQ, 0)
    # asyncio needs a pair. Unlike a datagram socket, a stream cannot address anyone else.
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    yield ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream
    # `touch` on a file that it has opened succeeds and changes no time.
    yield ERRNO(0), "utimensat", Arg(1, EQ, 0), Arg(2, EQ, 0)
    yield refuse, "utimensat", Arg(1, NE, 0)

    if landlock_version >= 3:
        yield from ((ALLOW, name) for name in ("open", "openat", "truncate"))
    else:  # Landlock does not see truncation yet, so it is left to those who may write.
        for name, flags in ("open", 1), ("openat", 2):
            yield ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0)
            yield ALLOW, name, Arg(flags, MASKED_EQ, 3, os.O_WRONLY)
            yield ALLOW, name, Arg(flags, MASKED_EQ, 3, os.O_RDWR)

    if landlock_version >= 6:  # Landlock keeps signals within the run.
        yield from ((ALLOW, name) for name in ("tkill", "tgkill"))
        # `timeout` signals its group, which is the whole script since setpgid is refused.
        yield ALLOW, "kill", Arg(0, NE, 0)
    else:
        yield from ((refuse, name) for name in ("kill", "tkill", "tgkill"))

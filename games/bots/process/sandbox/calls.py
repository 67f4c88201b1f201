"""The system calls that a bot may make. Landlock, which guards its files, leaves all these to us.

An argument is always tested for a value that is allowed. The kernel reads only the low half of
some, so a test for a value that is not could be passed with the high half set.
"""

import errno
import fcntl
import mmap
import os
import signal
import socket
import termios
from collections.abc import Iterator

import pyseccomp as seccomp
from pyseccomp import EQ, MASKED_EQ, Arg

Rule = tuple[str, list[Arg]]

HARMLESS = """
    read readv pread64 preadv write writev lseek close dup dup2 dup3 pipe pipe2 eventfd2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir
    brk mprotect munmap mremap
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    timerfd_create timerfd_settime
    set_robust_list set_tid_address rseq arch_prctl sched_yield
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack
    alarm setitimer getitimer pause restart_syscall
    gettimeofday time times getrusage nanosleep
    getpid getppid getpgrp gettid getuid geteuid getgid getegid getcpu getrandom uname sysinfo
    execve exit exit_group
"""
"""`execve` and the threads that `clone` makes also need leave from the supervisor."""

PLAINLY_REFUSED = """
    socket connect fork vfork execveat ptrace setsid setpgid
    mkdir mkdirat unlink unlinkat rmdir rename renameat renameat2 creat truncate ftruncate
    link linkat symlink symlinkat chmod fchmod fchmodat chown fchown fchownat utimensat
"""
"""These fail as not permitted. All others seem not to exist, so that a runtime does without."""

ALL_BITS = (1 << 64) - 1
CLONE_THREAD = 0x10000
NEW_THREAD = CLONE_THREAD | 0x100 | 0x200 | 0x400 | 0x800  # and VM, FS, FILES, SIGHAND
THREAD_DETAILS = 0x40000 | 0x80000 | 0x100000 | 0x200000 | 0x400000 | 0x1000000  # TLS, ids
MAP_FIXED, MAP_NORESERVE, MAP_FIXED_NOREPLACE, MAP_STACK = 0x10, 0x4000, 0x100000, 0x20000
MAP_DETAILS = MAP_FIXED | MAP_NORESERVE | MAP_FIXED_NOREPLACE | MAP_STACK | mmap.MAP_DENYWRITE
ADVICE = (0, 1, 2, 4, 8, 10, 16)  # NORMAL, RANDOM, SEQUENTIAL, DONTNEED, FREE, DONTFORK, DONTDUMP
FUTEX_COMMAND = 0xFFFFFFFF & ~0x180  # without its flags PRIVATE and CLOCK_REALTIME
WAITS_AND_WAKES = (0, 1, 3, 4, 5, 9, 10)
"""Not the locks that inherit priority, in which a thread spins and is deaf to a stop."""
PR_SET_NAME, PR_GET_NAME = 15, 16
CLOCKS = range(8)
"""The system's clocks and its own. Other numbers stand for other processes."""
THREAD_CLOCK = 4
"""The bit that marks a thread's clock. The kernel shows those only within their own process."""


def ask_before_threads_and_programs() -> None:
    """Load a filter that holds those calls until whoever has its listener answers."""
    asking = seccomp.SyscallFilter(seccomp.ALLOW)
    for call in ("clone", "execve"):
        asking.add_rule(seccomp.NOTIFY, call)
    asking.load()


def allow_only_what_is_harmless() -> None:
    allowing = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    allowing.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)
    for call in HARMLESS.split():
        allowing.add_rule(seccomp.ALLOW, call)
    for call, tests in [*_files(), *_memory(), *_itself()]:
        allowing.add_rule(seccomp.ALLOW, call, *tests)
    for call in PLAINLY_REFUSED.split():
        allowing.add_rule(seccomp.ERRNO(errno.EPERM), call)
    allowing.add_rule(seccomp.ERRNO(errno.EPERM), "clone", Arg(0, MASKED_EQ, CLONE_THREAD, 0))
    for call, tests in _locks():
        allowing.add_rule(seccomp.ERRNO(0), call, *tests)
    allowing.load()


def _files() -> Iterator[Rule]:
    # Older kernels let O_TRUNC empty a file that is opened for reading, and Landlock does not
    # check the fourth access mode, which is neither reading nor writing.
    for call, flags in (("open", 1), ("openat", 2)):
        yield call, [Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY)]
        for mode in (os.O_WRONLY, os.O_RDWR):
            yield call, [Arg(flags, MASKED_EQ, os.O_ACCMODE, mode)]
    # No real locks, which other processes could see, and no owner, which would be sent signals.
    for name in ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL"):
        yield "fcntl", [Arg(1, EQ, getattr(fcntl, name))]
    for name in ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX"):
        yield "ioctl", [Arg(1, EQ, getattr(termios, name))]
    # Java and asyncio talk to themselves over a pair. A stream can be sent to no other address.
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    yield "socketpair", [Arg(0, EQ, socket.AF_UNIX), stream]
    yield "sendto", [Arg(4, EQ, 0)]
    yield "recvfrom", []
    yield "getsockname", []


def _locks() -> Iterator[Rule]:
    """These report success and do nothing. SQLite reads no file that it cannot lock."""
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        yield "fcntl", [Arg(1, EQ, command)]
    yield "flock", []


def _memory() -> Iterator[Rule]:
    # Not memory that is shared or grows down, which RLIMIT_DATA does not count, nor any that is
    # filled in one call, which cannot be stopped.
    private = mmap.MAP_PRIVATE
    for kind in (private, private | mmap.MAP_ANONYMOUS, mmap.MAP_SHARED):
        yield "mmap", [Arg(3, MASKED_EQ, ALL_BITS & ~MAP_DETAILS, kind)]
    for advice in ADVICE:
        yield "madvise", [Arg(2, EQ, advice)]


def _itself() -> Iterator[Rule]:
    own = os.getpid()
    yield "clone", [Arg(0, MASKED_EQ, ALL_BITS & ~THREAD_DETAILS, NEW_THREAD)]
    # With SIGCONT, one thread could undo the stop that ends its turn.
    for number in set(range(signal.SIGRTMIN)) - {signal.SIGCONT}:
        yield "kill", [Arg(0, EQ, own), Arg(1, EQ, number)]
        yield "tkill", [Arg(0, EQ, own), Arg(1, EQ, number)]
        yield "tgkill", [Arg(0, EQ, own), Arg(2, EQ, number)]
    for command in WAITS_AND_WAKES:
        yield "futex", [Arg(1, MASKED_EQ, FUTEX_COMMAND, command)]
    yield "prlimit64", [Arg(0, EQ, 0), Arg(2, EQ, 0)]
    yield "getrlimit", []
    for itself in (0, own):
        yield "sched_getaffinity", [Arg(0, EQ, itself)]
    for option in (PR_SET_NAME, PR_GET_NAME):
        yield "prctl", [Arg(0, EQ, option)]
    for clock in CLOCKS:
        for call in ("clock_gettime", "clock_getres", "clock_nanosleep"):
            yield call, [Arg(0, EQ, clock)]
    for call in ("clock_gettime", "clock_getres"):
        yield call, [Arg(0, MASKED_EQ, THREAD_CLOCK, THREAD_CLOCK)]

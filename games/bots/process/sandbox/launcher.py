"""A child process that applies the sandbox to itself and then executes the bot.

Its argument is a `LaunchSpec` as JSON. It sends the listener of its filter, and any error, over a
socket. That socket closes when the bot starts.
"""

import ctypes
import json
import os
import resource
import socket
import sys
from pathlib import Path

from landlock import FSAccess, Ruleset, landlock_abi_version

from games.bots.process.sandbox import calls, limits
from games.bots.process.sandbox.spec import CANNOT_RUN, LISTENER, LaunchSpec

PR_SET_THP_DISABLE = 41
CAPABILITY_VERSION = 0x20080522
NO_LANDLOCK = (
    "Landlock is missing or turned off. It needs Linux 5.13 or RHEL 9.6 or newer, "
    "with landlock listed in /sys/kernel/security/lsm."
)
NO_LISTENER = (
    "The kernel refused a seccomp listener, as it does if another program already has one. Under "
    "WSL, mirrored networking has one: set networkingMode=nat in .wslconfig and restart WSL."
)

_libc = ctypes.CDLL(None, use_errno=True)


def main(spec: LaunchSpec, channel: socket.socket) -> None:
    channel.set_inheritable(False)
    os.chdir(spec.folder)
    Path("/proc/self/oom_score_adj").write_text("1000")  # The kernel's first choice to kill.
    # Without huge pages, memory fills slowly enough to be watched.
    _check(_libc.prctl(PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    files = _file_rules(spec)
    try:
        calls.ask_before_threads_and_programs()
    except OSError:  # libseccomp does not pass on the kernel's error.
        sys.exit(NO_LISTENER)
    socket.send_fds(channel, [LISTENER], [listener := _listener()])
    os.close(listener)
    _drop_capabilities()
    files.apply()
    _set_limits(spec)
    calls.allow_only_what_is_harmless()
    try:
        os.execve(spec.command[0], spec.command, spec.environment)
    except OSError as error:
        channel.sendall(CANNOT_RUN + str(error.errno).encode())


def _file_rules(spec: LaunchSpec) -> Ruleset:
    try:
        landlock_abi_version()
    except (OSError, ValueError):  # The library's own message fails on a + in the kernel's name.
        sys.exit(NO_LANDLOCK)
    rules = Ruleset()
    for path in map(Path, spec.readable):
        listing = FSAccess.READ_DIR if path.is_dir() else FSAccess(0)
        rules.allow(path, rules=FSAccess.READ_FILE | FSAccess.EXECUTE | listing)
    rules.allow(*spec.listable, rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    return rules


def _listener() -> int:
    """The descriptor that the filter has just opened, which pyseccomp does not give out."""
    links = [fd for fd in Path("/proc/self/fd").iterdir() if fd.is_symlink()]
    (listener,) = (fd for fd in links if "seccomp" in str(fd.readlink()))
    return int(listener.name)


def _drop_capabilities() -> None:
    """Leave root no more than the owner of its files. No program can gain any back."""
    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)
    _check(_libc.capset(header, (ctypes.c_uint32 * 6)()))


def _set_limits(spec: LaunchSpec) -> None:
    for kind, wanted in {
        resource.RLIMIT_DATA: spec.memory + limits.RESERVE_BYTES,
        resource.RLIMIT_STACK: limits.STACK_BYTES,
        resource.RLIMIT_NOFILE: limits.OPEN_FILES,
        resource.RLIMIT_FSIZE: 0,
        resource.RLIMIT_SIGPENDING: 64,
        # One byte is too little for a file, and is the only size that stops a dump to a program.
        resource.RLIMIT_CORE: 1,
    }.items():
        hard = resource.getrlimit(kind)[1]
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (most, most))


def _check(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


if __name__ == "__main__":
    main(LaunchSpec(**json.loads(sys.argv[1])), socket.socket(fileno=int(sys.argv[2])))

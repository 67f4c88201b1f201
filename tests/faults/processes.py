"""Signalling the processes that a test started, and theirs, always by id."""

import os
import signal
import socket
from collections import defaultdict
from contextlib import suppress
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def family(pid):
    """A process and all its descendants, parents first."""
    children = defaultdict(list)
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parent = int(stat.read_text().rpartition(")")[2].split()[1])
            children[parent].append(int(stat.parent.name))
    members = [pid]
    for member in members:
        members.extend(children[member])
    return members


def arguments_of(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_text().split("\0")
    except OSError:
        return []


def send(number, pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def kill_family(process):
    """As a power cut would: none of them lives to see another die."""
    if process.poll() is None:
        members = family(process.pid)
        send(signal.SIGSTOP, members)
        send(signal.SIGKILL, members)
        process.wait()

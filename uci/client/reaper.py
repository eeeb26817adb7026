"""Sees to it that no child process outlives this one, even if this one is killed."""

import contextlib
import os
import signal
import subprocess
import sys
import threading

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _KILL_ON_JOB_CLOSE = 0x2000
    _EXTENDED_LIMITS = 9
    _TERMINATE_AND_SET_QUOTA = 0x101
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE
    _jobs: dict[int, wintypes.HANDLE] = {}

    def adopt(process: subprocess.Popen[bytes]) -> None:
        """Puts the child in a job object, which ends its processes when its last handle closes."""
        job = _jobs[process.pid] = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = (ctypes.c_uint32 * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION; word 4 holds its flags
        limits[4] = _KILL_ON_JOB_CLOSE
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        handle = wintypes.HANDLE(_kernel.OpenProcess(_TERMINATE_AND_SET_QUOTA, False, process.pid))
        _kernel.AssignProcessToJobObject(job, handle)
        _kernel.CloseHandle(handle)

    def kill(process: subprocess.Popen[bytes]) -> None:
        if job := _jobs.pop(process.pid, None):
            _kernel.CloseHandle(job)
        process.kill()

else:
    # Remembers the last list of process groups that it was sent, and kills them when its input closes.
    _WATCHER = 'while read line; do live=$line; done; for group in $live; do kill -9 "-$group"; done'
    _lock = threading.Lock()
    _groups: set[int] = set()
    _watchers: list[subprocess.Popen[bytes]] = []

    def _tell_watcher() -> None:
        with contextlib.suppress(OSError):
            if not _watchers:
                quiet = subprocess.DEVNULL
                command = ["/bin/sh", "-c", _WATCHER]
                _watchers.append(
                    subprocess.Popen(
                        command, 0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
                    )
                )
            assert _watchers[0].stdin
            _watchers[0].stdin.write(" ".join(map(str, _groups)).encode() + b"\n")

    def adopt(process: subprocess.Popen[bytes]) -> None:
        """The child must lead its own process group."""
        with _lock:
            _groups.add(process.pid)
            _tell_watcher()

    def kill(process: subprocess.Popen[bytes]) -> None:
        """Kills the child and all that it has started."""
        with _lock:
            if process.pid in _groups:
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
                _groups.remove(process.pid)
                _tell_watcher()

"""Wall time and peak memory of whole processes."""

import os
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass

SHELL = ["bash", "-o", "pipefail", "-c"]


class Failed(Exception):
    """A command did not do its work, so its time means nothing."""


@dataclass(frozen=True, order=True)
class Measure:
    seconds: float
    # Of the largest process. Linux counts from the fork, so never less than this program's own.
    peak_bytes: int = 0


def measure(command: str, runs: int = 1) -> Measure:
    """The best of `runs`, with the output thrown away."""
    needs_shell = any(character in command for character in "|<>;")
    arguments = [*SHELL, command] if needs_shell else shlex.split(command)
    return min(_measure_once(arguments) for _ in range(runs))


def _measure_once(arguments: list[str]) -> Measure:
    with tempfile.TemporaryFile() as errors:
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, errors.fileno(), 2),
        ]
        start = time.perf_counter()
        process = os.posix_spawnp(arguments[0], arguments, os.environ, file_actions=streams)
        _, status, usage = os.wait4(process, 0)
        seconds = time.perf_counter() - start
        code = os.waitstatus_to_exitcode(status)
        answered_no = code == 1 and arguments[0] == "ultracheck"
        if code != 0 and not answered_no:
            errors.seek(0)
            said = errors.read().decode(errors="replace")[-1000:]
            raise Failed(f"`{shlex.join(arguments)}` exited {code}: {said}")
    return Measure(seconds, usage.ru_maxrss * 1024)


def output(command: str) -> str:
    """What a shell command prints."""
    done = subprocess.run([*SHELL, command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Failed(f"`{command}` exited {done.returncode}: {done.stderr[-1000:]}")
    return done.stdout

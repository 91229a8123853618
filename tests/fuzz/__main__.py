"""Fuzzes the parsers, one at a time. Each fault is printed once, and its input is saved.

Saved inputs are tried again first, and deleted once they pass.
"""

import argparse
import hashlib
import os
import resource
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path
from random import Random

from tests.fuzz.mutations import mutated, stretched
from tests.network import seal

CPU_LIMIT_S = 2.0  # For one input. Not the clock's time, which a busy machine would use up.
MEMORY_LIMIT_MB = 1024
STUCK_S = 300  # For compiled code, which no signal handler interrupts.
LONGEST_INPUT = 8192


class TooSlow(BaseException):
    """No handler in a parser catches it."""


class Trial:
    def __init__(self, target, folder):
        self.target, self.folder, self.places = target, folder, set()
        signal.signal(signal.SIGPROF, self._interrupt)

    def feed(self, data):
        try:
            signal.setitimer(signal.ITIMER_PROF, CPU_LIMIT_S)
            try:
                self.target.feed(data)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except (Exception, TooSlow) as error:
            self._report(error, data)

    def retry_faults(self):
        for path in list(self.folder.glob("fault-*")):
            data = path.read_bytes()
            path.unlink()
            self.feed(data)

    def _interrupt(self, *_):
        raise TooSlow(f"over {CPU_LIMIT_S} s of CPU")

    def _report(self, error, data):
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "/netscli/" in frame.filename] or frames
        place = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
        if place not in self.places:
            self.places.add(place)
            path = self.folder / f"fault-{hashlib.sha256(data).hexdigest()[:12]}"
            path.write_bytes(data)
            print(f"  {place}: {str(error)[:100]!r}\n    {path}", flush=True)


def guided(trial, seconds):
    import atheris

    def mutate(data, size, seed):
        random = Random(seed)
        return mutated(data, random)[:size] if seed % 4 == 0 else atheris.Mutate(data, size)

    corpus = trial.folder / "corpus"
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds := trial.target.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = {
        "max_total_time": seconds,
        "max_len": min(max(LONGEST_INPUT, *map(len, seeds)), trial.target.largest),
        "timeout": STUCK_S,
        "rss_limit_mb": MEMORY_LIMIT_MB,
        "artifact_prefix": f"{trial.folder}/fault-",
        "print_final_stats": 1,
    }
    flags = [f"-{name}={value}" for name, value in options.items()]
    atheris.Setup([sys.argv[0], str(corpus), *flags], trial.feed, custom_mutator=mutate)
    atheris.Fuzz()


def large(trial, seconds):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_MB * 2**20,) * 2)
    random, seeds, count = Random(), trial.target.seeds(), 0
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        trial.feed(stretched(random.choice(seeds), trial.target.largest, random))
        count += 1
    print(f"stat::number_of_executed_units: {count}", file=sys.stderr, flush=True)


def in_a_child(search, trial, seconds):
    """libFuzzer ends the process that it runs in. Returns whether the child ended well."""
    log = trial.folder / "log"
    if not (child := os.fork()):
        try:
            os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), 2)
            trial.retry_faults()
            search(trial, seconds)
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    _, status, usage = os.wait4(child, 0)
    counts = log.read_text(errors="replace").partition("executed_units:")[2].split()
    print(
        f"{trial.folder.name}: {counts[0] if counts else 'unknown'} inputs, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss // 1024} MB"
        + (f"; it failed, see {log}" if status else ""),
        flush=True,
    )
    return not status


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="targets; all by default")
    parser.add_argument("--seconds", type=int, default=180, help="for each target")
    parser.add_argument("--large", action="store_true", help="try large repetitive inputs instead")
    parser.add_argument("--corpus", type=Path, default=Path(tempfile.gettempdir(), "fuzz-corpus"))
    args = parser.parse_args()
    if args.seconds < 1:
        parser.error("--seconds must be 1 or more")
    seal.enter()
    if not args.large:
        try:
            import atheris
        except ImportError:
            parser.error("it needs atheris: pip install atheris")
        atheris.instrument_imports(include=["netscli"]).__enter__()  # Later imports too.
    from tests.fuzz.targets import TARGETS

    if unknown := set(args.names) - set(TARGETS):
        parser.error(f"no target {', '.join(unknown)}; choose from {', '.join(TARGETS)}")
    is_clean = True
    for name in args.names or TARGETS:
        target, folder = TARGETS[name], args.corpus / name
        folder.mkdir(parents=True, exist_ok=True)
        for seed in target.seeds():  # Imports what it needs, outside the time limit.
            target.feed(seed)
        trial = Trial(target, folder)
        is_clean &= in_a_child(large if args.large else guided, trial, args.seconds)
        is_clean &= not any(folder.glob("fault-*"))
    return 0 if is_clean else 1


sys.exit(main())

"""A scratch clone, an installed sinter-bench and a cache of its own, used as a user would."""

import argparse
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import plants
from source import Source
from verdict import Answer

ROOT = Path(__file__).resolve().parents[2]

# A fixed author and date give a plant the same commit each time, and no user's hook interferes.
GIT_ENVIRONMENT = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "gate"), ("EMAIL", "gate@invalid"), ("DATE", "@1700000000 +0000"))
} | {"GIT_CONFIG_GLOBAL": os.devnull}


class Broken(Exception):
    """A command that a trial depends on gave no answer."""


def git(folder: Path, *arguments: str) -> str:
    command = ["git", "-C", str(folder), *arguments]
    done = subprocess.run(command, env=os.environ | GIT_ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        raise Broken(f"{shlex.join(command)}: {done.stderr.strip()}")
    return done.stdout.strip()


class Rig:
    def __init__(self, origin: Path, folder: Path, bench: Path) -> None:
        self.folder = folder
        self.bench = bench
        self.clone = folder / "clone"
        self.cache = folder / "cache"
        self.base = git(origin, "rev-parse", "HEAD")
        self.checkout_lock = threading.Lock()
        folder.mkdir(parents=True, exist_ok=True)
        if not self.clone.exists():
            git(folder, "init", "--quiet", str(self.clone))
        git(self.clone, "fetch", "--quiet", "--update-shallow", str(origin), "HEAD")
        self.check_out(self.base)

    def install(self) -> None:
        """Installs the clone's own suite, so that `bench` exists."""
        environment = os.environ | {"SINTER_OUTPUT_BASE": str(self.folder / "bazel")}
        try:
            command = [self.clone / "tools/install", self.bench.parent.parent]
            if subprocess.run(command, env=environment).returncode:
                raise Broken("tools/install failed in the scratch clone")
        finally:
            subprocess.run([self.clone / "tools/bazel", "shutdown"], env=environment)

    def check_out(self, commit: str) -> None:
        git(self.clone, "checkout", "--quiet", "--force", "--detach", commit)

    def commit(self, subject: str, edit: plants.Edit, parent: str | None = None) -> str:
        """Commits the edit on top of `parent` or the base, and leaves that commit checked out."""
        with self.checkout_lock:
            self.check_out(parent or self.base)
            for path, text in plants.apply(Source(self.clone), edit).edits.items():
                if text is None:
                    (self.clone / path).unlink()
                else:
                    (self.clone / path).write_text(text)
            git(self.clone, "add", "--all")
            git(self.clone, "commit", "--quiet", "--message", subject)
            return git(self.clone, "rev-parse", "HEAD")

    def run(self, *arguments: str, first_on_path: str = "") -> subprocess.CompletedProcess[str]:
        """Runs the suite in the clone. Exit status 0 and 1 are answers; any other is not."""
        environment = os.environ | {"SINTER_CACHE": str(self.cache)}
        environment.pop("SINTER_OUTPUT_BASE", None)
        if first_on_path:
            environment["PATH"] = first_on_path + os.pathsep + environment["PATH"]
        done = subprocess.run([str(self.bench), *arguments], cwd=self.clone, env=environment,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            raise Broken(f"sinter-bench {shlex.join(arguments)} exited with {done.returncode}: "
                         + done.stderr.strip()[-600:])
        return done

    def compare(self, *arguments: str) -> Answer:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            log, result = watch_callgrind(Path(folder)), Path(folder, "comparison.json")
            start = time.monotonic()
            done = self.run("compare", *arguments, "--json", str(result), first_on_path=folder)
            seconds = time.monotonic() - start
            if not result.exists():
                raise Broken(f"compare wrote no JSON: {done.stderr.strip()[-600:]}")
            return Answer(done.returncode, done.stdout, json.loads(result.read_text()), seconds,
                          len(log.read_text().splitlines()))


def watch_callgrind(folder: Path) -> Path:
    """Writes a `valgrind` that logs each start of Callgrind and hands over. Returns the log."""
    real = shutil.which("valgrind")
    if not real:
        raise Broken("valgrind is not installed")
    log, script = folder / "starts", folder / "valgrind"
    log.touch()
    script.write_text(f"""#!/bin/sh
case "$*" in *--tool=callgrind*) echo started >>{shlex.quote(str(log))} ;; esac
exec {shlex.quote(real)} "$@"
""")
    script.chmod(0o755)
    return log


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(models, "an unnamed processor")


def add_rig_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bench", type=Path, metavar="FILE",
                        help="an installed sinter-bench to use, instead of installing HEAD's")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="keep the clone and the cache here, and reuse them")


def with_rig(parser: argparse.ArgumentParser, arguments: argparse.Namespace,
             work: Callable[[Rig], int]) -> int:
    """Gives `work` the rig that the options describe. Returns an exit status: 2 if it broke."""
    if arguments.bench and not arguments.bench.is_file():
        parser.error(f"{arguments.bench} is not a file")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="sinter-trial-") as scratch:
            folder = (arguments.keep or Path(scratch)).resolve()
            bench = arguments.bench or folder / "prefix/bin/sinter-bench"
            rig = Rig(ROOT, folder, bench.resolve())
            if not arguments.bench:
                rig.install()
            return work(rig)
    except (Broken, OSError, subprocess.SubprocessError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT

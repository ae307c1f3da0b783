"""Time the treebank tools: start-up, reading against NLTK, and ten copies of a corpus.

    python benchmarks/treebanks.py PENN_FOLDER

PENN_FOLDER holds Penn bracket files, such as CRAFT's. Times are CPU time. Peak memory needs Linux
or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from spacy_disco.files import find_files
from spacy_disco.formats import dumps, read

REPEATS = 3
COMMAND = [sys.executable, "-m", "spacy_disco"]

# A child's peak memory starts from its parent's, so a small process launches what is measured.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def run(*command: object) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of a command."""
    output = subprocess.check_output([sys.executable, "-c", LAUNCHER, *map(str, command)])
    seconds, peak = map(float, output.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def fastest_run(*command: object) -> float:
    return min(run(*command)[0] for _ in range(REPEATS))


def fastest_call(job: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def start_up(scratch: Path) -> None:
    one = scratch / "one.mrg"
    one.write_text("(S (NP (NNS Cats)) (VP (VBP sleep)))\n")
    for name, *arguments in (
        ("convert", one, "--to", "export"),
        ("debug", one),
        ("score", one, one),
    ):
        print(f"start-up, {name}: {fastest_run(*COMMAND, name, *arguments):.2f} s")


def reading(corpus: Path) -> None:
    import nltk

    # NLTK gets each tree as a string in memory; `read` also decodes the file and finds the trees.
    lines = corpus.read_text("utf-8").split("\n")[:-1]
    ours = fastest_call(lambda: deque(read(corpus), 0))
    theirs = fastest_call(lambda: deque(map(nltk.Tree.fromstring, lines), 0))
    print(f"read: {len(lines) / ours:,.0f} trees/s")
    print(f"nltk.Tree.fromstring: {len(lines) / theirs:,.0f} trees/s ({theirs / ours:.1f}x slower)")


def scaling(folder: Path, scratch: Path) -> None:
    content = b"\n".join(file.read_bytes() for file in find_files(folder))
    for copies in (1, 10):
        path = scratch / "copies.mrg"
        with path.open("wb") as stream:
            stream.writelines([content, b"\n"] * copies)
        seconds, peak = run(*COMMAND, "convert", path, "--to", "discbracket", "-o", os.devnull)
        print(f"convert, {copies} x the corpus: {seconds:.1f} s, {peak:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        start_up(scratch)
        corpus = scratch / "lines.mrg"
        corpus.write_text(dumps(read(args.folder), "brackets"), "utf-8")
        reading(corpus)
        scaling(args.folder, scratch)


if __name__ == "__main__":
    main()

"""The `spacy-disco` command.

Each command is a module here with `add_arguments(parser)` and `run(args)`, which may return an
exit status. Only the chosen one is imported, so the tree commands never load torch.
"""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..errors import DiscoError

COMMANDS = {
    "parse": "Parse text, or a treebank's own tokens",
    "convert": "Convert, transform or split a treebank",
    "score": "Score predicted trees against gold trees",
    "analyze": "Explain a parser's errors by the rules that it invents",
    "show": "Draw trees as text, SVG, HTML or LaTeX",
    "search": "Find constituents with a tgrep pattern",
    "debug": "Check a treebank and print its statistics",
    "models": "List the bundled models",
    "quantize": "Make a trained pipeline run its encoder in int8",
    "calibrate": "Fit a trained pipeline's constituent scores to dev trees",
    "bundle": "Export a trained parser's own weights as a small folder",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if argv is None:
        # The process is ours. Python's default hunts for cycles so often that imports slow down.
        gc.set_threshold(50_000)
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="spacy-disco", description="Constituency parsing for spaCy, and treebank tools."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
    args = parser.parse_args(words)
    try:
        status = module.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has left. Keep Python's exit from flushing into the pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (DiscoError, OSError) as error:
        print(f"spacy-disco {args.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status or 0

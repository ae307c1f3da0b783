"""Dev F1 against training time, for `spacy train` and for SuPar's CRF parser.

    pip install -e ".[benchmarks]"
    python -m benchmarks.training corpus/craft/train corpus/craft/dev

Both learn from the same trees over the same encoder, of which we keep the lowest four layers. Each
runs on one thread, and our scorer scores both on gold tokens. The time is CPU time. It includes
building the model and preparing the data, and leaves out imports and evaluation. Options with a dot
in their name go to `spacy train`. Each side's curve is kept as JSON, and is used again while the
data and that side's settings stay the same.
"""

import argparse
import json
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.cli._util import parse_config_overrides

from spacy_disco.errors import DiscoError
from spacy_disco.files import open_output
from spacy_disco.formats import read, write
from spacy_disco.scoring import score
from spacy_disco.trees import Tree

from .peers.environment import add_environment_options, peers_python, run
from .peers.report import markdown_table
from .peers.sample import cleaned, for_peers, from_peers
from .peers.timing import spread

Point = dict[str, Any]
TITLES = {"supar": "SuPar CRF", "ours": "spacy train", "beam": "spacy train, with a beam"}
MAX_WORDS = 200  # configs/adapter.cfg leaves longer sentences out, so SuPar must not get them.

# From SuPar's EXAMPLES.md, but with four times its rate for the encoder, which suits a small one.
# Of its two batch sizes this is the smaller: 5,000 tokens would leave some 20 updates an epoch.
SUPAR = {
    "lr": 2e-4,
    "lr_rate": 5,
    "epochs": 10,
    "batch_size": 500,
    "update_steps": 1,
    "warmup": 0.1,
    "encoder_dropout": 0.1,
    "mbr": False,
}
# The settings for small treebanks in docs/training.md. Like SuPar, we see only gold tokens.
OURS = {
    "components.disco_pointer.graft_share": 0.5,
    "components.disco_pointer.mask_share": 0.02,
    "components.disco_pointer.model.tok2vec.layers": 4,
    "components.disco_pointer.model.lstm_width": 128,
    "components.disco_pointer.model.tok2vec.adapter_rank": 16,
    "training.batcher.size": 300,
    "training.dropout": 0.15,
    "training.optimizer.encoder_rate": 0.002,
    "training.optimizer.weight_decay": 0.1,
    "corpora.train.raw_share": 0,
    "corpora.train.casual_share": 0,
    "training.max_steps": 3200,
    "training.eval_frequency": 800,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.training",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("train", help="a treebank or .spacy file, or a folder of them")
    add("dev")
    add(
        "--only", choices=["supar", "ours"], help="train this side anew, and do not train the other"
    )
    add("--train-trees", type=int, default=3000, help="evenly spread (default: %(default)s)")
    add("--dev-trees", type=int, default=3000, help="evenly spread (default: %(default)s)")
    add("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    add("--config", type=Path, default=Path(__file__).parents[1] / "configs" / "adapter.cfg")
    add("--supar", type=json.loads, default={}, metavar="JSON", help='such as {"layers": 4}')
    add("-o", "--output", type=Path, default=Path("metrics/training"), help="the curves' folder")
    add_environment_options(parser)
    args, rest = parser.parse_known_args()
    args.overrides = OURS | parse_config_overrides(rest, env_var=None)
    if min(args.train_trees, args.dev_trees) < 1:
        parser.error("--train-trees and --dev-trees must be at least 1")
    return args


def train_supar(args: argparse.Namespace, train: list[Tree], dev: list[Tree]) -> Iterator[Point]:
    lines = {"train": list(map(for_peers, train)), "dev": list(map(for_peers, dev))}
    python = peers_python(args.env, args.torch_index)
    job = {"encoder": args.encoder, "settings": SUPAR | args.supar, **lines}
    for point in run(python, "with_supar:train", 1, **job):
        parsed = map(from_peers, point.pop("trees"))
        yield {**point, "f1": score(dev, parsed, align="characters").f1}


def train_ours(args: argparse.Namespace, train: list[Tree], dev: list[Tree]) -> Iterator[Point]:
    overrides = {"components.disco_pointer.model.tok2vec.name": args.encoder, **args.overrides}
    with tempfile.TemporaryDirectory() as folder:
        for name, trees in {"train": train, "dev": dev}.items():
            overrides[f"paths.{name}"] = str(Path(folder, f"{name}.spacy"))
            write(trees, overrides[f"paths.{name}"], "spacy")
        job = {"config": str(args.config), "overrides": overrides}
        yield from run(sys.executable, "with_disco:train", 1, **job)


def to_markdown(curves: dict[str, list[Point]]) -> str:
    points = [
        [TITLES[side], str(point["step"]), f"{point['seconds']:.0f}", f"{point['f1']:.2f}"]
        for side, curve in curves.items()
        for point in curve
    ]
    header = ["Parser", "Best F1", "Final F1", "Seconds in all"]
    rows = {
        side: [
            TITLES[side],
            f"{max(point['f1'] for point in curve):.2f}",
            f"{curve[-1]['f1']:.2f}",
            f"{curve[-1]['seconds']:.0f}",
        ]
        for side, curve in curves.items()
    }
    if "supar" in curves:
        header += ["Seconds to SuPar's best F1", "Share of SuPar's time"]
        best = max(curves["supar"], key=lambda point: point["f1"])
        for side, curve in curves.items():
            reached = next((point["seconds"] for point in curve if point["f1"] >= best["f1"]), None)
            if reached is None:
                rows[side] += ["not reached", ""]
            else:
                rows[side] += [f"{reached:.0f}", f"{reached / best['seconds']:.2f}"]
    curve_table = markdown_table(["Parser", "Step", "Seconds", "Dev F1"], points)
    return f"{curve_table}\n\n{markdown_table(header, list(rows.values()))}"


def main(args: argparse.Namespace) -> None:
    if not args.config.is_file():
        raise DiscoError(f"{args.config}: there is no such config")
    short = [tree for tree in read(args.train) if len(tree.leaves) <= MAX_WORDS]
    train = cleaned(spread(short, args.train_trees))
    dev = cleaned(spread(list(read(args.dev)), args.dev_trees))
    if not (train and dev):
        raise DiscoError(f"{args.dev if train else args.train}: there are no trees here")
    data = {
        "encoder": args.encoder,
        "train_trees": len(train),
        "dev_trees": len(dev),
        "crc32": zlib.crc32("\n".join(map(for_peers, train + dev)).encode()),
    }
    config = {"config": args.config.read_text(encoding="utf-8"), "overrides": args.overrides}
    sides = {"supar": (train_supar, SUPAR | args.supar), "ours": (train_ours, config)}
    args.output.mkdir(parents=True, exist_ok=True)
    curves = {}
    for side, (trainer, settings) in sides.items():
        path = args.output / f"{side}.json"
        kept = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        comparable = kept.get("format_version") == 1 and kept["data"] == data
        stale = not comparable or kept["settings"] != settings
        if args.only == side or (stale and not args.only):
            kept = {"format_version": 1, "data": data, "settings": settings, "curve": []}
            for point in trainer(args, train, dev):
                kept["versions"] = point.pop("versions")
                kept["curve"].append(point)
                print(f"{side}: {point['seconds']:.0f} s, F1 {point['f1']:.2f}", file=sys.stderr)
            with open_output(path) as file:
                json.dump(kept, file, indent=1)
        elif not comparable:
            print(f"{path} has no curve for these trees and this encoder", file=sys.stderr)
            continue
        curves[side] = kept["curve"]
    if "ours" in curves:
        curves["beam"] = [point | {"f1": point["beam_f1"]} for point in curves["ours"]]
    print(to_markdown(curves))


if __name__ == "__main__":
    try:
        main(parse_arguments())
    except DiscoError as error:
        sys.exit(str(error))

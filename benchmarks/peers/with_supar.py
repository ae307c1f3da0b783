"""SuPar's CRF constituency parser, with a transformer as its encoder."""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import nltk
import torch
from supar import CRFConstituencyParser
from supar.utils.metric import Metric

from .peer import lowest_layers
from .timing import Report, Sentence, versions

TITLE = "SuPar CRF"
BATCH_UNIT = "tokens"
BATCHES = (125, 250, 500, 1000)


def build(encoder: str, sentences: list[Sentence], tokenizer: Any, folder: Path) -> Callable:
    parser = _build(CRFConstituencyParser, encoder, [one["tree"] for one in sentences], folder)

    def parse(some: list[Sentence], batch: int) -> list[nltk.Tree]:
        docs = tokenizer.pipe(one["text"] for one in some)
        words = [[_escape(token.text) for token in doc if not token.is_space] for doc in docs]
        return _predict(parser, words, batch)

    return parse


def train(
    report: Report, encoder: str, train: list[str], dev: list[str], settings: dict[str, Any]
) -> None:
    """Run SuPar's own loop, and report the time and the parsed dev trees after each epoch."""
    tagged = [nltk.Tree.fromstring(line).pos() for line in dev]
    torch.manual_seed(1)

    class Clocked(CRFConstituencyParser):
        """Leaves SuPar's own scoring and checkpoints out."""

        def _train(self, loader: Any) -> None:
            nonlocal start
            super()._train(loader)
            stop = time.process_time()
            trees = _predict(self, tagged, BATCHES[2], mbr=True)
            self.transform.train()
            report(
                step=self.scheduler.last_epoch,
                seconds=stop - start,
                trees=[tree.pformat(margin=sys.maxsize) for tree in trees],
                versions=versions("supar"),
            )
            start += time.process_time() - stop

        def _evaluate(self, loader: Any) -> tuple[float, Metric]:
            return 0.0, Metric()

        def load(self, **options: Any) -> "Clocked":
            return self

        def save(self, path: str) -> None:
            pass

        save_checkpoint = save

    with tempfile.TemporaryDirectory() as folder:
        encoder = lowest_layers(encoder, settings.pop("layers", None), Path(folder))
        start = time.process_time()
        parser = _build(Clocked, encoder, train, Path(folder), **settings)
        unused = Path(folder, "unused.mrg")
        unused.write_text(train[0], encoding="utf-8")
        files = {"train": parser.args.train, "dev": str(unused), "test": str(unused)}
        # SuPar imports an AdamW that transformers no longer has. These were its defaults.
        adamw = partial(torch.optim.AdamW, eps=1e-6, weight_decay=0.0, fused=True)
        vars(sys.modules["transformers"])["AdamW"] = adamw
        parser.train(**files, **settings, checkpoint=False, verbose=False)


def _build(kind: Any, encoder: str, trees: list[str], folder: Path, **settings: Any) -> Any:
    warnings.filterwarnings("ignore", message="Using a non-tuple sequence")
    file = folder / "train.mrg"
    file.write_text("\n".join(trees), encoding="utf-8")
    model = str(folder / "model")
    parser = kind.build(model, train=str(file), encoder="bert", bert=encoder, **settings)
    # The encoder should see a bracket, as ours does, and not the four pieces of "-LRB-".
    field = parser.transform.WORD[0]
    to_pieces = field.tokenize
    field.tokenize = lambda word: to_pieces(word.replace("-LRB-", "(").replace("-RRB-", ")"))
    return parser


def _predict(parser: Any, sentences: list, batch: int, *, mbr: bool = False) -> list[nltk.Tree]:
    """MBR decoding is slower, so it is on only where the time is not counted."""
    # A batch stays within a bucket, so a fixed number of buckets would pad or stunt the batches.
    buckets = min(32, sum(map(len, sentences)) // batch + 1)
    return parser.predict(
        sentences, batch_size=batch, buckets=buckets, mbr=mbr, verbose=False
    ).trees


def _escape(word: str) -> str:
    """SuPar reads its input as brackets, and fails on a word such as `:)`."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")

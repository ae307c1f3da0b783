"""Timing one peer, built untrained over a pretrained encoder."""

import tempfile
from importlib import import_module
from pathlib import Path

import spacy
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from .timing import Report, Workload, measure_peer, versions


def time_parser(
    report: Report,
    name: str,
    encoder: str,
    layers: int | None,
    batches: list[int] | None,
    workload: Workload,
) -> None:
    """`layers` keeps only the encoder's lowest layers."""
    peer = import_module(f".with_{name}", __package__)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as folder:
        source = lowest_layers(encoder, layers, Path(folder))
        # The peers' own tokenizers are downloads. spaCy's rules cost less than any of them.
        tokenizer = spacy.blank("en").tokenizer
        sentences = workload["warm_up"] + workload["timed"] + workload["single"]
        parse = peer.build(source, sentences, tokenizer, Path(folder))
        runs = measure_peer(parse, batches or peer.BATCHES, workload)
    report(
        parser=peer.TITLE,
        encoder=encoder,
        layers=layers or AutoConfig.from_pretrained(encoder).num_hidden_layers,
        batch_unit=peer.BATCH_UNIT,
        runs=runs,
        versions=versions(name),
    )


def lowest_layers(encoder: str, layers: int | None, folder: Path) -> str:
    """The encoder itself, or the path of a copy in `folder` with only its lowest layers."""
    depth = AutoConfig.from_pretrained(encoder).num_hidden_layers
    if not layers or layers == depth:
        return encoder
    if layers > depth:
        raise SystemExit(f"{encoder} has {depth} layers, so {layers} cannot be kept")
    copy = str(folder / "encoder")
    AutoModel.from_pretrained(encoder, num_hidden_layers=layers).save_pretrained(copy)
    AutoTokenizer.from_pretrained(encoder).save_pretrained(copy)
    return copy

"""Keep trees in a Doc as plain data, and read them back.

Each sentence has one entry in `doc.user_data`: a JSON string under a key shaped like a token
extension's, which is the kind that spaCy carries through `as_doc` and `from_docs`. The key holds
the offset of the sentence's first word and a fingerprint of its words. So an entry is found only
for the very words that it was made for, and entries of other sentences never overwrite it.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np
from spacy.attrs import IDX, IS_SPACE, ORTH, SENT_START, TAG
from spacy.tokens import Doc, Span

from ..errors import DiscoError
from ..trees import ROOT, Leaf, Node, Phrase, Tree
from .sentences import set_sentence_starts

FORMAT_VERSION = 1
_PREFIX = "disco_tree"
_NODE_FIELDS = ("function", "score", "coindex", "lemma", "morph", "spelling")
_TREE_FIELDS = ("id", "comment")


@dataclass(slots=True)
class Sentence:
    """The words of one sentence, which are its tokens without the whitespace ones."""

    doc: Doc
    tokens: list[int]
    words: list[str]
    tags: list[int]
    offset: int
    fingerprint: str

    def key(self, store: str) -> Any:
        return ("._.", f"{_PREFIX}:{store}:{self.fingerprint}", self.offset, None)


def find_sentences(
    text: Doc | Span, starts: Sequence[int] | np.ndarray | None = None
) -> list[Sentence]:
    """Split at the given token indices, or else at the boundaries that are set."""
    if not len(text):
        return []
    doc, first = (text, 0) if isinstance(text, Doc) else (text.doc, text.start)
    table = text.to_array([ORTH, IS_SPACE, SENT_START, IDX, TAG])  # type: ignore[union-attr]
    kept = np.flatnonzero(table[:, 1] == 0)
    marked = np.flatnonzero(table[:, 2] == 1) if starts is None else starts
    cuts = sorted({0, len(kept), *np.searchsorted(kept, marked).tolist()})
    orths, _, _, offsets, tags = table[kept].T.astype("<u8", order="C")
    tokens = (kept + first).tolist()
    strings = doc.vocab.strings
    return [
        Sentence(
            doc,
            tokens[start:end],
            [strings[orth] for orth in orths[start:end].tolist()],
            tags[start:end].tolist(),
            int(offsets[start]),
            blake2b(orths[start:end].tobytes(), digest_size=8).hexdigest(),
        )
        for start, end in zip(cuts, cuts[1:], strict=False)
    ]


def has_trees(doc: Doc, store: str = "") -> bool:
    """Whether any tree was ever stored in the doc. It may be stale."""
    prefix = f"{_PREFIX}:{store}:"
    return any(
        isinstance(key, tuple) and len(key) == 4 and str(key[1]).startswith(prefix)
        for key in doc.user_data
    )


def get_trees(text: Doc | Span, store: str = "") -> list[Tree]:
    """The tree of each sentence. Raises `DiscoError` for one that is stale or lost."""
    return [read_tree(sentence, store) for sentence in find_sentences(text)]


def set_trees(doc: Doc, trees: Sequence[Tree], store: str = "") -> None:
    """Store trees whose leaves are, in order, the doc's tokens without the whitespace ones."""
    trees = [tree for tree in trees if tree.leaves]
    tokens = [token.i for token in doc if not token.is_space]
    ends = np.cumsum([0, *(len(tree.leaves) for tree in trees)]).tolist()
    if ends[-1] != len(tokens):
        raise DiscoError(f"the trees have {ends[-1]} words, but the doc has {len(tokens)}")
    starts = [0, *(tokens[end] for end in ends[1:-1])]
    sentences = find_sentences(doc, starts)
    if doc.has_annotation("SENT_START") and len(marked := find_sentences(doc)) > 1:
        if [s.tokens for s in marked] != [s.tokens for s in sentences]:
            raise DiscoError("the doc's sentence boundaries are not those of the trees")
    elif trees and (len(trees) > 1 or not doc.has_annotation("SENT_START")):
        set_sentence_starts(doc, np.array(starts))
    for sentence, tree in zip(sentences, trees, strict=True):
        write_tree(sentence, tree, store)


def write_tree(sentence: Sentence, tree: Tree, store: str = "") -> None:
    """Store one sentence's tree. Nodes are numbered with the root first and the leaves last."""
    phrases = tree.root.phrases()
    nodes: list[Node] = [*phrases, *tree.leaves]
    number = {node: index for index, node in enumerate(nodes)}
    entry: dict[str, Any] = {
        "version": FORMAT_VERSION,
        "labels": [node.label for node in nodes],
        "children": [[number[child] for child in phrase.children] for phrase in phrases],
    }
    fields = [vars(node) for node in nodes]
    used = set().union(*fields)
    for name in used.intersection(_NODE_FIELDS):
        entry[name] = [values.get(name) for values in fields]
    if "secondary" in used:
        entry["secondary"] = [
            (number[node], function, number[parent])
            for node in nodes
            for function, parent in node.secondary
        ]
    entry.update((name, getattr(tree, name)) for name in _TREE_FIELDS if getattr(tree, name))
    text = json.dumps(entry, separators=(",", ":"), sort_keys=True)
    sentence.doc.user_data[sentence.key(store)] = text


def read_tree(sentence: Sentence, store: str = "") -> Tree:
    """One sentence's tree. Its words are the doc's, and so are its tags where those are set."""
    text = sentence.doc.user_data.get(sentence.key(store))
    if text is None:
        raise _missing(sentence, store)
    entry = json.loads(text)
    if entry["version"] > FORMAT_VERSION:
        raise DiscoError(
            f"this doc's trees have format version {entry['version']}, and this release reads up "
            f"to {FORMAT_VERSION}: upgrade spacy-disco"
        )
    labels, children = entry["labels"], entry["children"]
    strings = sentence.doc.vocab.strings
    rows = zip(labels[len(children) :], sentence.tags, sentence.words, strict=True)
    leaves = [
        Leaf(strings[tag] if tag else label, word, index)
        for index, (label, tag, word) in enumerate(rows)
    ]
    phrases = [Phrase(label, []) for label in (ROOT, *labels[1 : len(children)])]
    nodes: list[Node] = [*phrases, *leaves]
    for phrase, numbers in zip(phrases, children, strict=True):
        phrase.children = [nodes[number] for number in numbers]
    for name in entry.keys() & _NODE_FIELDS:
        for node, value in zip(nodes, entry[name], strict=True):
            if value is not None:
                setattr(node, name, value)
    for child, function, parent in entry.get("secondary", ()):
        nodes[child].secondary += ((function, phrases[parent]),)
    tree = Tree(phrases[0], leaves)
    for name in entry.keys() & _TREE_FIELDS:
        setattr(tree, name, entry[name])
    return tree


def _missing(sentence: Sentence, store: str) -> DiscoError:
    if not has_trees(sentence.doc, store):
        return DiscoError(
            "this doc has no trees: parse it with a pipeline that has disco_pointer. If it was "
            "parsed, parse it again, or keep the trees with DocBin(store_user_data=True) and "
            "as_doc(copy_user_data=True)"
        )
    start = " ".join(sentence.words[:6])
    return DiscoError(
        f"the sentence at token {sentence.tokens[0]} ({start!r}) has no tree for its present "
        "tokens and boundaries: parse the doc again"
    )

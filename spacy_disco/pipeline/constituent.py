"""A constituent as users see it: a view of a stored phrase, on its doc's tokens."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from spacy.tokens import Doc, Span, Token

from ..trees import Node, Phrase, Tree, blocks, has_gap, positions
from .storage import Sentence, find_sentences, read_tree


class SentenceView:
    """What the constituents of one sentence share."""

    def __init__(self, sentence: Sentence, store: str) -> None:
        self.sentence, self.store = sentence, store
        self.tree = read_tree(sentence, store)
        phrases = self.tree.constituents()
        self.constituents = [Constituent(self, phrase, n) for n, phrase in enumerate(phrases)]
        self.by_node: dict[Node, Constituent] = dict(zip(phrases, self.constituents, strict=True))

    @cached_property
    def masks(self) -> dict[Node, int]:
        return self.tree.masks()

    @cached_property
    def parents(self) -> dict[Node, Phrase]:
        return self.tree.parents()

    def above(self, node: Node) -> "Constituent | None":
        return self.by_node.get(self.parents[node])


_recent: WeakValueDictionary[tuple, SentenceView] = WeakValueDictionary()


def shared_view(sentence: Sentence, store: str) -> SentenceView:
    """A view that a loop over a sentence's tokens builds just once. It keeps no doc alive."""
    doc = sentence.doc
    key = sentence.key(store)
    content = (id(doc), key, doc.user_data.get(key), *sentence.tokens, *sentence.tags)
    return _recent.get(content) or _recent.setdefault(content, SentenceView(sentence, store))


class Constituent:
    """A labelled set of tokens. Two reads of the same phrase of a doc are equal."""

    __slots__ = ("_number", "_view", "node")

    def __init__(self, view: SentenceView, node: Phrase, number: int) -> None:
        self._view, self.node, self._number = view, node, number

    def __repr__(self) -> str:
        return f"Constituent({self.label!r}, {self.text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constituent) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __len__(self) -> int:
        return self._mask.bit_count()

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    @property
    def _identity(self) -> tuple:
        view = self._view
        return id(self.doc), view.sentence.key(view.store), self._number, self.label, self._mask

    @property
    def _mask(self) -> int:
        return self._view.masks[self.node]

    @property
    def doc(self) -> Doc:
        return self._view.sentence.doc

    @property
    def tree(self) -> Tree:
        """The whole sentence's tree, of which `node` is a phrase."""
        return self._view.tree

    @property
    def sentence_tokens(self) -> list[int]:
        """The index in the doc of each leaf of `tree`."""
        return self._view.sentence.tokens

    @property
    def label(self) -> str:
        return self.node.label

    @property
    def function(self) -> str | None:
        """The grammatical function, such as `SBJ` or `obj1`, if it has one."""
        return self.node.function or None

    @property
    def score(self) -> float | None:
        """The estimated chance that this label and these tokens are right. None for gold."""
        return self.node.score

    @property
    def tokens(self) -> list[Token]:
        """Its words in order. Whitespace tokens are none of them."""
        doc, indices = self.doc, self.sentence_tokens
        return [doc[indices[position]] for position in positions(self._mask)]

    @property
    def spans(self) -> list[Span]:
        """A span for each block, with the constituent's label."""
        indices = self.sentence_tokens
        return [
            Span(self.doc, indices[start], indices[end - 1] + 1, self.label)
            for start, end in blocks(self._mask)
        ]

    @property
    def offsets(self) -> list[tuple[int, int]]:
        """Where each block starts and ends in `doc.text`."""
        return [(span.start_char, span.end_char) for span in self.spans]

    @property
    def text(self) -> str:
        """The doc's own text for each block, with a space for each gap."""
        return " ".join(span.text for span in self.spans)

    @property
    def is_discontinuous(self) -> bool:
        return has_gap(self._mask)

    @property
    def parent(self) -> "Constituent | None":
        return self._view.above(self.node)

    @property
    def children(self) -> list["Constituent"]:
        """The phrases right below this one. Its own words are in `tokens`."""
        by_node = self._view.by_node
        return [by_node[child] for child in self.node.children if child in by_node]

    @property
    def ancestors(self) -> list["Constituent"]:
        """From the parent upward."""
        found = [self]
        while (parent := found[-1].parent) is not None:
            found.append(parent)
        return found[1:]

    @property
    def descendants(self) -> list["Constituent"]:
        """All phrases below this one, parents first."""
        return [self._view.by_node[phrase] for phrase in self.node.phrases()[1:]]

    @property
    def head(self) -> Token:
        from ..trees.heads import head_leaf

        return self.doc[self.sentence_tokens[head_leaf(self.node).index]]

    @property
    def subtree(self) -> Any:
        """This phrase as an `nltk.Tree`."""
        from ..trees.nltk_view import to_nltk

        whole = to_nltk([self.tree], [self.sentence_tokens])
        phrases = (node for node in whole.subtrees() if not isinstance(node[0], str))
        return next(node for number, node in enumerate(phrases) if number == self._number + 1)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`. A list of these can be assigned to `doc._.constituents`."""
        return {
            "label": self.label,
            "function": self.function,
            "score": self.score,
            "text": self.text,
            "tokens": [token.i for token in self.tokens],
            "offsets": [list(pair) for pair in self.offsets],
        }


def get_constituents(text: Doc | Span, store: str = "") -> list[Constituent]:
    """The phrases of a doc, or of a span of whole sentences, parents first."""
    views = (SentenceView(sentence, store) for sentence in find_sentences(text))
    return [constituent for view in views for constituent in view.constituents]


def phrase_spans(doc: Doc, store: str) -> list[Span]:
    """A span for each block of each phrase. The blocks of one phrase have the same `id_`."""
    spans = []
    for number, constituent in enumerate(get_constituents(doc, store)):
        for span in constituent.spans:
            span.id_ = str(number)
            spans.append(span)
    return spans

"""From the trees that the search found to the one that the user gets."""

from collections.abc import Mapping
from math import inf

from ..trees import Node, Phrase, Tree
from .known_rules import count_novel
from .parsing import Candidate


def best_tree(ranked: list[Candidate], rules: str, penalty: float | None) -> Tree:
    """The most probable tree, after `penalty` for each of its rules that is not in `rules`."""
    if not penalty:
        return ranked[0].tree
    best, most = ranked[0].tree, -inf
    for tree, logp in ranked:
        # A penalty only lowers a score, so most trees lose before their rules are looked up.
        if logp > most or penalty < 0:
            score = logp - penalty * count_novel(rules, tree)
            if score > most:
                best, most = tree, score
    return best


def drop_doubtful(tree: Tree, min_scores: Mapping[str, float]) -> Tree:
    """Dissolve, in place, each top phrase whose score is below the least for its label.

    A treebank may wrap sentences in labels for layout, such as CRAFT's `CAPTION`. Those are far
    rarer in users' text than in training, so they need more evidence than an even chance.
    """
    tops: list[Node] = []
    for node in tree.root.children:
        if isinstance(node, Phrase) and (node.score or 0) < min_scores.get(node.label, 0):
            tops.extend(node.children)
        else:
            tops.append(node)
    if tops != tree.root.children:
        tree.root.children = tops
        tree.normalize()
    return tree

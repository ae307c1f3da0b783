"""The component factories. pyproject.toml has the entry points for these and every other name."""

from spacy.language import Language
from thinc.api import Model

from ..errors import DiscoError
from ..pretrained import default_bundle
from .component import DiscoPointer, Settings
from .extensions import register_extensions
from .sentences import split_sentences
from .threads import guard_forks


@Language.factory(
    "disco_pointer",
    assigns=["doc._.tree", "doc._.constituents", "token.tag", "token.is_sent_start", "doc.sents"],
    default_config={
        "model": None,
        "pretrained": None,
        "encoder": None,
        "int8": None,
        "beam_width": None,
        "rule_penalty": None,
        "constraints": None,
        "spans_key": None,
        "store": "",
        "profile": "proper",
        "graft_share": 0.0,
        "mask_share": 0.0,
    },
    default_score_weights={
        "const_f": 1.0,
        "const_p": None,
        "const_r": None,
        "const_disc_f": 0.0,
        "tag_acc": 0.0,
    },
)
def make_parser(
    nlp: Language,
    name: str,
    model: Model | None,
    pretrained: str | None,
    encoder: str | None,
    int8: bool | None,
    beam_width: int | None,
    rule_penalty: float | None,
    constraints: str | None,
    spans_key: str | None,
    store: str,
    profile: str,
    graft_share: float,
    mask_share: float,
) -> DiscoPointer:
    if model is not None and pretrained is not None:
        raise DiscoError(f"{name}: give a model to train or a pretrained one, not both")
    if model is None and pretrained is None:
        pretrained = default_bundle(str(nlp.lang))
    for other_name, other in nlp.components:
        if isinstance(other, DiscoPointer) and other.settings.store == store and other_name != name:
            raise DiscoError(
                f"{name} would overwrite the trees of {other_name}: give it a store of its own. "
                "With config={'store': 'second'} its trees are in doc._.second_tree"
            )
    register_extensions(store)
    guard_forks()
    settings = Settings(
        pretrained,
        encoder,
        int8,
        beam_width,
        rule_penalty,
        constraints,
        spans_key,
        store,
        profile,
        graft_share,
        mask_share,
    )
    return DiscoPointer(nlp.vocab, model, name, settings)


Language.component("disco_sentences", assigns=["token.is_sent_start"], func=split_sentences)
register_extensions("")

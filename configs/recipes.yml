# `spacy project run train . --vars.treebank NAME` trains the recipe of that name.
#
#   extends    a recipe above. Its fields are the defaults, and its overrides are kept
#   treebank   the data, if that has another name than the recipe
#   config     a file in this folder (default: adapter.cfg)
#   encoder    a Hugging Face model or a folder (default: the config's)
#   epochs     passes over the training data, in place of the config's max_steps
#   start      a recipe above, which is first trained on the same trees. This one goes on from its
#              weights or, if it has a model of its own, takes those that fit
#   overrides  settings of the config, as `spacy train` takes them
#
# A treebank with no recipe here takes `english` or else `multilingual`, by its language.

sample:
  config: cnn.cfg
  overrides:
    training.max_steps: 400
    training.eval_frequency: 100

# The top layers of a sentence-similarity model know little syntax. In a run of 200 steps, the lower
# half of this one scored 5 F1 above the whole of all-MiniLM-L6-v2, at the same cost.
english:
  encoder: sentence-transformers/all-MiniLM-L12-v2
  overrides:
    components.disco_pointer.model.tok2vec.layers: 6

multilingual:
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  overrides:
    components.disco_pointer.model.tok2vec.layers: 8

# The small head on any German treebank: TIGER, NeGra or the Potsdam Commentary Corpus.
german:
  extends: multilingual

icon:
  treebank: icon
  encoder: FacebookAI/xlm-roberta-base
  overrides:
    components.disco_pointer.beam_width: 4
    components.disco_pointer.model.tok2vec.layers: 8
    training.batcher.size: 600
    training.optimizer.learn_rate: 0.003
    training.optimizer.encoder_rate: 0.001
    training.max_steps: 2200
    training.eval_frequency: 1100

# Yang and Tu (2023), with the settings of their appendix A.

ptb:
  treebank: ptb
  config: paper.cfg
  encoder: google-bert/bert-large-cased
  epochs: 10
  overrides:
    training.optimizer.warmup: 0.1

ptb-xlnet:
  extends: ptb
  encoder: xlnet/xlnet-large-cased
  overrides:
    components.disco_pointer.model.max_pooling: false

# The rows of Table 5.
ptb-treecrf:
  extends: ptb
  overrides: {components.disco_pointer.model.decoder: treecrf}

ptb-preorder:
  extends: ptb
  overrides: {components.disco_pointer.model.preorder: true}

ptb-local-greedy:
  extends: ptb
  overrides: {components.disco_pointer.model.decoder: local-greedy}

ptb-local-cky:
  extends: ptb
  overrides: {components.disco_pointer.model.decoder: local-cky}

ctb:
  extends: ptb
  treebank: ctb
  encoder: google-bert/bert-base-chinese
  epochs: 15
  overrides:
    components.disco_pointer.model.triaffine_width: 300

spmrl-french:
  extends: ptb
  treebank: spmrl-french
  encoder: google-bert/bert-base-multilingual-cased
  epochs: 15
  overrides:
    components.disco_pointer.model.max_pooling: false

spmrl-german:
  extends: spmrl-french
  treebank: spmrl-german

spmrl-korean:
  extends: spmrl-french
  treebank: spmrl-korean
  overrides:
    # spaCy's Korean tokenizer needs MeCab, and cuts words into morphemes as the treebank does not.
    nlp.tokenizer: {"@tokenizers": spacy.Tokenizer.v1}

spmrl-basque:
  extends: spmrl-french
  treebank: spmrl-basque
  epochs: 100
  overrides:
    training.optimizer.warmup: 0.5

spmrl-hungarian:
  extends: spmrl-basque
  treebank: spmrl-hungarian

spmrl-polish:
  extends: spmrl-basque
  treebank: spmrl-polish

dptb:
  extends: ptb
  treebank: dptb
  epochs: 20
  overrides:
    training.optimizer.warmup: 0.3

tiger:
  extends: ptb
  treebank: tiger
  encoder: deepset/gbert-large
  epochs: 15

negra:
  extends: tiger
  treebank: negra
  epochs: 40
  overrides:
    training.optimizer.warmup: 0.5

# The bundled models, some of which are trained in two rounds.

en_small-first:
  extends: english
  treebank: english
  overrides:
    components.disco_pointer.model.tok2vec.adapter_rank: 48
    corpora.train.weights: {craft: 1, masc: 2, gum: 2}
    corpora.dev.limit: 1000
    training.max_steps: 9000
    training.eval_frequency: 2250

en_small-wide:
  treebank: english
  config: finetune.cfg
  start: en_small-first
  overrides:
    components.disco_pointer.graft_share: 0.3
    components.disco_pointer.mask_share: 0.03
    corpora.train.weights: {craft: 1, masc: 2, gum: 2}
    corpora.train.question_weight: 3
    corpora.dev.limit: 1000
    training.batcher.size: 1000
    training.dropout: 0.15
    training.optimizer.learn_rate: 0.0011
    training.optimizer.encoder_rate: 0.0008
    training.max_steps: 7500
    training.eval_frequency: 2500

# Half the head's width makes one call much faster.
en_small-narrow:
  extends: en_small-first
  start: en_small-wide
  overrides:
    components.disco_pointer.model.tok2vec.adapter_rank: 64
    components.disco_pointer.model.lstm_width: 128
    components.disco_pointer.model.decoder_width: 128
    components.disco_pointer.model.span_width: 192
    components.disco_pointer.model.key_width: 64
    components.disco_pointer.graft_share: 0.3
    components.disco_pointer.mask_share: 0.03
    corpora.train.question_weight: 3
    training.batcher.size: 1000
    training.dropout: 0.1
    training.optimizer.learn_rate: 0.0022
    training.optimizer.encoder_rate: 0.0006
    training.max_steps: 9000
    training.eval_frequency: 3000

# The last round leans toward general English.
en_small:
  extends: en_small-wide
  start: en_small-narrow
  overrides:
    components.disco_pointer.graft_share: 0.8
    components.disco_pointer.mask_share: 0.06
    corpora.train.weights: {craft: 0.5, masc: 2, gum: 2}
    corpora.dev.limit: 500
    training.dropout: 0.2
    training.optimizer.learn_rate: 0.0008
    training.optimizer.encoder_rate: 0.0005
    training.optimizer.weight_decay: 0.1
    training.max_steps: 3200
    training.eval_frequency: 3200

en_base-first:
  treebank: english
  encoder: FacebookAI/roberta-base
  start: en_small-first
  overrides:
    components.disco_pointer.model.tok2vec.layers: 8
    corpora.train.weights: {craft: 1, masc: 2, gum: 1.5}
    corpora.train.question_weight: 3
    corpora.dev.limit: 500
    training.batcher.size: 600
    training.dropout: 0.1
    training.optimizer.learn_rate: 0.0015
    training.optimizer.encoder_rate: 0.001
    training.max_steps: 2200
    training.eval_frequency: 1100

en_base:
  treebank: english
  config: finetune.cfg
  start: en_base-first
  overrides:
    corpora.train.weights: {craft: 1, masc: 1.5, gum: 1}
    corpora.train.question_weight: 3
    corpora.dev.limit: 500
    training.dropout: 0.1
    training.optimizer.learn_rate: 0.0008
    training.optimizer.encoder_rate: 0.0006
    training.max_steps: 3200
    training.eval_frequency: 800

# The lower rank keeps all bundles together under 60 MB.
en_disco-first:
  treebank: english-disco
  encoder: FacebookAI/roberta-base
  overrides:
    components.disco_pointer.model.tok2vec.layers: 8
    components.disco_pointer.model.tok2vec.adapter_rank: 22
    initialize.components: {disco_pointer: {start_from: en_base}}
    components.disco_pointer.graft_share: 0.3
    corpora.train.weights: {craft: 0.5, masc: 1, bridged: 0}
    corpora.train.question_weight: 4
    corpora.train.gap_weight: 4
    corpora.dev.limit: 500
    training.batcher.size: 600
    training.dropout: 0.1
    training.optimizer.learn_rate: 0.001
    training.optimizer.encoder_rate: 0.0006
    training.max_steps: 2400
    training.eval_frequency: 1200

en_disco:
  treebank: english-disco
  config: finetune.cfg
  start: en_disco-first
  overrides:
    components.disco_pointer.graft_share: 0.3
    corpora.train.weights: {craft: 0.3, masc: 0.5, bridged: 0.5}
    corpora.train.question_weight: 4
    corpora.train.gap_weight: 4
    corpora.dev.limit: 0
    training.batcher.size: 600
    training.dropout: 0.1
    training.optimizer.learn_rate: 0.0005
    training.optimizer.encoder_rate: 0.00025
    training.max_steps: 480
    training.eval_frequency: 480

nl_small-first:
  extends: multilingual
  treebank: dutch
  overrides:
    corpora.train.weights: {alpino: 2, alpino-extra: 1}
    training.dropout: 0.3
    training.max_steps: 7000
    training.eval_frequency: 1750

nl_small:
  treebank: dutch
  config: finetune.cfg
  start: nl_small-first
  overrides:
    components.disco_pointer.graft_share: 0.5
    components.disco_pointer.mask_share: 0.08
    corpora.train.weights: {alpino: 2, alpino-extra: 0.7}
    training.optimizer.encoder_rate: 0.0007
    training.max_steps: 4000
    training.eval_frequency: 1000

nl_base:
  extends: en_base-first
  treebank: dutch
  encoder: FacebookAI/xlm-roberta-base
  start: nl_small-first
  overrides:
    corpora.train.weights: {alpino: 2, alpino-extra: 0.7}
    corpora.train.question_weight: 1
    corpora.dev.limit: 0
    training.dropout: 0.2

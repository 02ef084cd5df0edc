# Words that the check of names lets by, and the licences that it knows.

stopwords: >-
  a an the this that these those it its they their them we our us you your he she his her i is are was were be been
  being am has have had having do does did will would can could may might shall should must of in on at to for from by
  with as into onto than then so such and or but nor if while whereas which who whom whose what when where why how
  there here also both either about around roughly approximately nearly almost some any just only very quite still
  already again yet not no over under up out via through within across between during because since however thus
  therefore s t et al e g etc use using used get got take took make made come give gave model models one ones time
  times percent says say report reports paper card authors according set sets keep hold own other many much more less need require contain
  consist employ include includes comprise comprises comprising holds uses lasts lasted lasting

technique_heads: >-
  attention routing optimization optimisation optimizer decoding distillation normalization normalisation embedding
  encoding prediction balancing parallelism quantization quantisation sampling tuning network transformer experts
  indexer gating caching compression scaling adaptation pruning learning loss

common_names: >-
  ai ml llm nlp gpu cpu tpu npu ram vram hbm api cli json yaml html pdf url http sdk os io id ui usd kb mb gb tb kib
  mib gib tib flop flops kv ffn mlp moe rl sft rnn cnn lstm lr fp32 fp16 bf16 fp8 int8 int4 qa ok vs faq tl dr tldr
  dna gps tv pc usb ssd sql css jpeg png mp3 csv xml eu uk usa phd ceo gelu sgd adam svd pca kl
  arxiv github hugging huggingface pytorch numpy python nvidia cuda assay softmax relu latex readme ascii unicode

licences:
  MIT: \bMIT\b
  Apache 2.0: (?i:\bapache\b)
  BSD: (?i:\bbsd\b)
  GPL: (?i:\b[al]?gpl|general public licen)
  CC BY-NC: (?i:\bcc[- ]by[- ]nc)
  CC BY: (?i:\bcc[- ]by\b(?![- ]nc))
  OpenRAIL: (?i:openrail)
  MPL: \bMPL\b|(?i:mozilla public)

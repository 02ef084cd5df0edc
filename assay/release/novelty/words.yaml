# Nouns that say only that something is a technique: "the DualStep algorithm" is DualStep.
generic: >-
  algorithm approach architecture design framework mechanism method methodology module objective paradigm pipeline
  process recipe scheme stage strategy system technique

# Last nouns that make a phrase the name of a technique.
kinds: >-
  algorithm attention balancing budget cache caching compression connection curriculum decoding detection distillation
  embedding encoder encoding expert filtering fusion indexer initialization kernel learning loss mechanism merging
  method module norm normalization objective optimization optimizer parallelism penalty prediction pruning
  quantization regularization reward router routing sampling schedule scheme selection strategy supervision synthesis
  technique tokenizer training truncation

# Words before a name that are no part of it.
praise: >-
  a additional advanced an bespoke better carefully comprehensive dedicated designed diverse effective efficient
  enhanced extra following further improved innovative key large-scale new next-generation novel open-source
  open-weight our powerful robust scalable several simple sophisticated specialized state-of-the-art strong superior
  the three two unique

# Words at which a noun phrase ends.
boundaries: >-
  a across aimed also an and are as at based be been between built but by called can combining designed dubbed during
  each for from has have in into is it its named of on or our over tailored termed than that the their these they this
  those through to under using via was we were when where which while who whose will with without

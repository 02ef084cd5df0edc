# The words that the strict reader knows. Any other word must stand in the source, or the reader cannot tell.

# They carry no fact.
filler: >-
  a an the this that these those it its they their them we our us is are was were be been being has have had having
  do does did will would can of in on at to for from by with as into onto than then so such there here also
  about around roughly approximately nearly almost some close just only already still s t et al e g via through within
  across during per each every when where who whose which and or but while whereas both any over up out
  use using used get got take took make made come came give gave given model report paper card author according set keep
  kept hold held need require contain consist employ include comprise run ran see saw put go goes going went say list allow
  amount number num n count value figure cover span consume adopt apply feature carry stand sit work turn offer provide
  support handle involve reach achieve attain obtain record show release config configuration configure ship one
  ones itself own overall altogether together respectively exactly lasts lasted lasting stage phase entry unit much relative v
  network little spend spent process read among amongst upon throughout should must you your team researcher developer maker

# They say that a model has a score, and nothing of which score.
scoring: >-
  score result performance perform accuracy acc rate rating mark point percent percentage term benchmark test suite
  eval evaluation evaluate leaderboard task problem question item issue exam dataset split subset solve resolve
  answer pass correct correctly right post earn manage hit land deliver return log register yield finish mode setting
  version variant checkpoint prompt prompting context length token trained training against versus vs compare
  comparison relative baseline margin gap new official measure coding code math maths mathematics competition
  knowledge table enabled switched after shot same

# Each line: a term, then other ways to write it.
same:
  - pretraining, pre training, before post training, before instruction tuning, without instruction tuning
  - posttraining, post training
  - midtraining, mid training
  - sft, supervised fine tuning, supervised finetuning
  - finetuning, fine tuning
  - rl, reinforcement learning
  - warmup, warm up
  - chat, instruct, instruction tuned, instruction tuning
  - thinking, think, reasoning mode
  - nonthinking, non thinking, no thinking, without thinking, thinking off, thinking switched off, thinking turned off,
    thinking disabled, thinking mode off, thinking mode disabled, non reasoning
  - notools, no tools, without tools, w o tools, without tool use
  - pass, first try, first attempt
  - behind, fall behind, fell behind, fall short, fell short
  - total, in all
  - cot, chain of thought
  - not, no, never, without, cannot, neither, nor, none, non, w o, doesn, don, didn, isn, aren, wasn, weren, hasn, fails
  - moe, mixture of experts
  - ffn, feed forward, feedforward, mlp, feed forward network, feed forward layer, feed forward block
  - kv, key value, keys and values
  - rope, rotary, rotary embedding, rotary position embedding, rotary positional embedding
  - base, theta, base frequency
  - size, dimension, dim, dimensional, dimensionality, width, wide
  - intermediate, inner
  - layer, transformer layer, transformer block, decoder layer, layers deep, depth
  - vocabulary, vocab
  - token, tok
  - parameter, param
  - active, activated, activation
  - selected, chosen, choose, pick
  - length, long
  - context, context window
  - maximum, max, peak
  - minimum, min, at least
  - average, avg, mean
  - example, sample, instance
  - data, dataset, corpus, corpora
  - stage1, stage 1, phase 1, first stage, first phase
  - stage2, stage 2, phase 2, second stage, second phase
  - stage3, stage 3, phase 3, third stage, third phase
  - chinese, zh
  - lr, learning rate
  - epsilon, eps
  - convolution, conv
  - math, maths, mathematics, mathematical
  - cost, price
  - frozen, freeze
  - throughput, tokens per second, tps
  - reduce, reduction, cut, shrink, decrease, save
  - increase, grow, raise, boost, lift
  - extend, extension, stretch, expand
  - best, state of art, new record
  - 1, first
  - 2, second
  - 3, third
  - 4, fourth
  - 5, fifth
  - 6, sixth

# A source that has the first term by a figure need not print the others.
implied:
  - context token length
  - vocabulary token tokenizer size
  - sequence context
  - expert moe
  - head attention query
  - parameter size
  - pretraining training

# Where a sentence has one term of a line, the one nearest the source's figure must be that term.
contrasts:
  - pretraining midtraining posttraining sft rl
  - stage1 stage2 stage3
  - thinking nonthinking
  - tools notools
  - dense sparse
  - total active
  - routed shared
  - query kv
  - prefill prefilling decoding
  - input output
  - encoder decoder
  - teacher student
  - global sliding local
  - maximum minimum
  - reduce increase
  - more fewer less
  - faster slower
  - before after
  - ms millisecond minute hour day week month year

# They change what a sentence claims, so the source must have them too.
telling: >-
  not wrong incorrect miss all always best worst highest lowest most least larger smaller longer shorter last final
  initial previous original half except unless if instead same different under finetuning chat warmup frozen context

# They say what is counted, so the source must have those that stand by the figure.
counted: >-
  error average median lr batch vocabulary layer head expert parameter step epoch token character word byte

# How the first of two scores stands to the second.
directions:
  higher: higher above rise rose increase climb jump exceed
  lower: lower below fall fell drop reduce decline slip dip down
  better: better beat lead ahead outperform surpass outscore outdo top edge gain improve improvement stronger superior win
    outpace overtake
  worse: worse trail behind lag underperform regress lose short hurt weaker inferior
  top: best highest strongest
  level: tie tied match equal level identical unchanged

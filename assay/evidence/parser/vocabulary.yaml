# How this field words things. Words are compared by their stems, so one form of each is enough.

stopwords: >-
  a an the this that these those it its they their them we our us you your he she his her i is are was were be been
  being am has have had having do does did will would can could may might shall should must of in on at to for from by
  with as into onto than then so such and or but nor if while whereas which who whom whose what when where why how
  there here also both either about around roughly approximately nearly almost some any just only very quite still
  already again yet not no over under up out via through within across between during because since however thus
  therefore s t et al e g etc use using used get got take took make made come give gave model models one ones time
  times percent says say report reports paper card authors according set sets keep hold own other many much more less need require contain
  consist employ include includes comprise comprises comprising holds uses lasts lasted lasting

# The first of each line stands for the rest.
synonyms:
  - [pretrain, pre-train, 预训练]
  - [posttrain, post-train, 后训练]
  - [finetune, fine-tune, 微调]
  - [sft, supervised fine-tuning, instruction-tuning, instruction tuning]
  - [rl, reinforcement learning, 强化学习]
  - [warmup, warm-up, warmed up, warming up, 预热]
  - [train, 训练]
  - [lr, learning rate, 学习率]
  - [stage, phase, 阶段]
  - [parameter, param, 参数]
  - [active, activated, activate, activates, 激活]
  - [total, overall, altogether, in all, all together, entire, full, whole, 总]
  - [layer, depth, deep, 层]
  - [head, 头]
  - [expert, 专家]
  - [token, tok, 词元]
  - [step, iteration, 步]
  - [example, sample, instance, 样本]
  - [problem, question, puzzle]
  - [sequence, seq, 序列]
  - [length, len, long, 长度]
  - [context, ctx, window, 上下文]
  - [dimension, dim, dimensional, dimensionality, width, wide, 维度, 维]
  - [vocabulary, vocab, 词表]
  - [kv, key-value, keys and values, key and value, key/value]
  - [ffn, feed-forward, feedforward, mlp, 前馈]
  - [rope, rotary]
  - [moe, mixture-of-experts, mixture of expert]
  - [attention, attn, attend, 注意力]
  - [batch, 批]
  - [gpu, gpus, accelerator, 显卡]
  - [maximum, max, peak, 最大]
  - [minimum, min, at least, smallest]
  - [average, avg, mean, 平均]
  - [data, corpus, corpora, dataset, 数据]
  - [cost, price, 成本]
  - [rent, rental]
  - [speed, fast, faster, speedup, speed-up, acceleration, accelerate, quicker, 加速]
  - [reduce, reduction, cut, save, saving, shrink, decrease, 减少, 降低]
  - [increase, grow, rise, raise, lift, boost, 增加, 提升]
  - [extend, extension, stretch, expand, 扩展]
  - [select, pick, choose, chosen, topk, top-k]
  - [freeze, frozen]
  - [decode, decoding, tpot, 解码]
  - [first, 1st, initial]
  - [second, 2nd]
  - [third, 3rd]
  - [final, last]
  - [start, begin]
  - [english, en, 英]
  - [german, de, 德]
  - [french, fr]
  - [chinese, zh]
  - [language, multilingual, 语言]
  - [memory, footprint, vram, 内存, 显存]
  - [cache, 缓存]
  - [config, configuration]
  - [temperature, temp]
  - [recommend, suggest, advise]
  - [epsilon, eps]
  - [tp, tensor parallelism, tensor parallel]
  - [dp, data parallelism, data parallel]
  - [ep, expert parallelism, expert parallel]
  - [pp, pipeline parallelism, pipeline parallel]
  - [distill, distil, distillation, 蒸馏]
  - [math, maths, mathematics, mathematical]
  - [compress, compression]
  - [predict, prediction]
  - [accept, acceptance]
  - [deploy, deployment, serve]
  - [evaluate, evaluation, eval]
  - [generate, generation]
  - [continue, continual]
  - [add, additional, extra, further]
  - [supervise, supervision]
  - [quantize, quantization]
  - [normalize, normalization, norm]
  - [route, router]
  - [output, completion]
  - [ratio, proportion, fraction]
  - [maj, majority, majority voting, majority vote, cons, self-consistency]
  - [cot, chain of thought]
  - [type, task type]
  - [sts, semantic textual similarity]

# Things that are counted. A count of one is never evidence for a count of another.
counted: >-
  token parameter layer head expert step epoch gpu node language example problem sequence stage dimension
  image frame page document benchmark task group rollout flops shot channel bit pair

# Nouns that a figure counts. Those of one line may stand for each other, and never for those of another.
unit_nouns:
  - token position context length entry vocabulary
  - character
  - word
  - parameter weight
  - layer block
  - head
  - expert
  - step update
  - epoch pass
  - gpu chip device
  - node server machine
  - language
  - example problem sequence pair document task prompt query response rollout output image

# Words that report a figure without narrowing down which one is meant.
plain_words: >-
  score reach achieve attain obtain post record hit manage solve resolve answer accuracy result point benchmark test
  rate rating performance perform gap margin compared versus against total per each every all best identical same tie
  feature support run train base chat predecessor release new old previous

# Words of opinion, advice and guesswork, as patterns. A sentence with one does not report what a source says.
judgments: >-
  I we my our you your may might could should would must seems? seemed appears? looks? feels? likely probably perhaps
  maybe arguably presumably suggests? hints? bets? worth\w* impress\w+ remarkabl\w+ interesting\w* surpris\w+ elegant\w*
  clever\w* neat\w* smart\w* bold\w* good great bad poor nice solid sensible reasonabl\w+ pragmatic promising exciting
  disappointing important\w* matters? attractive appealing compelling convincing useful\w* valuable notabl\w+ striking\w*
  lessons? story takeaways? tricks? heart unclear opinion view typically usually generally often tends? most\s\w+(?:al|ive|ful|ent|ant|ing|ous) best worst

# What a config key means, in the words a writer would use. The key's own words always count.
config_keys:
  num_hidden_layers n_layer n_layers num_layers: layers transformer decoder blocks stack
  hidden_size d_model n_embd dim: hidden size dimension residual stream embedding
  intermediate_size ffn_hidden_size d_ff n_inner ffn_dim: feed-forward intermediate size dimension dense inner
  moe_intermediate_size expert_intermediate_size: expert feed-forward intermediate hidden size dimension
  num_attention_heads n_head n_heads num_heads: attention query heads
  num_key_value_heads num_kv_heads multi_query_group_num n_kv_heads: key-value heads groups
  head_dim kv_channels: head dimension size each per
  max_position_embeddings seq_length n_positions max_seq_len model_max_length: maximum positions context length tokens input sequence
  original_max_position_embeddings: original native positions context length tokens
  vocab_size padded_vocab_size: vocabulary size entries tokens tokenizer
  rope_theta rotary_emb_base: rotary base frequency theta embeddings position
  n_routed_experts num_experts num_local_experts: routed experts total moe
  num_experts_per_tok num_experts_per_token experts_per_token moe_topk top_k_experts: >-
    active routed experts per each token selected sends
  n_shared_experts num_shared_experts: shared experts always
  first_k_dense_replace: first dense layers feed-forward
  kv_lora_rank: key-value latent compression rank dimension
  q_lora_rank: query latent compression rank dimension
  qk_rope_head_dim: decoupled rotary query key head dimension
  qk_nope_head_dim: query key head dimension content
  v_head_dim: value head dimension
  sliding_window: sliding window tokens local attention
  num_nextn_predict_layers num_mtp_modules: multi-token prediction layers modules
  index_topk: indexer selected tokens each query
  index_n_heads: indexer heads
  index_head_dim: indexer head dimension
  n_group num_expert_group: expert groups
  topk_group: expert groups each token selected limit confined most
  rms_norm_eps layer_norm_eps layernorm_epsilon: normalisation epsilon
  factor: scaling factor extend

# Words of direction. `better` and `worse` turn round on a measure where less is better.
directions:
  up: >-
    rise rose risen raise increase grow grew grown gain climb jump lift boost higher more larger bigger longer greater
    above exceed up add widen highest largest 提高 增加 高于 上升
  down: >-
    fall fell fallen drop decrease decline reduce reduction shrink shrank shrunk cut lower fewer less smaller shorter
    below down dip slip save narrow lowest smallest 降低 减少 低于 下降
  better: >-
    improve improvement better beat beaten outperform outscore surpass lead led ahead tops overtake overtook
    stronger win edges advantage faster speedup cheaper 优于 超过 领先 提升
  worse: worse trail lag behind underperform lose lost regress regression weaker degrade hurt deficit slower 落后 不如

# The last word of a technique's name.
technique_heads: >-
  attention routing optimization optimisation optimizer decoding distillation normalization normalisation embedding
  encoding prediction balancing parallelism quantization quantisation sampling tuning network transformer experts
  indexer gating caching compression scaling adaptation pruning learning loss

# Names that need no source.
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

# Ways to name a benchmark's variant. The first of each line stands for the rest.
variant_words:
  - [zh, chinese]
  - [en, eng, english]
  - [multilingual, mul]
  - ["2", second]
  - ["3", third]

# How prose states a score's setting, beyond the phrases that tables use. Tried in order; a match is used up.
settings:
  non-thinking: >-
    (?:thinking|reasoning)(?: mode)? (?:is )?(?:switched |turned )?(?:off|disabled)|(?:disabling|(?:switching|turning) off) (?:thinking|reasoning)|when not thinking
  base: >-
    before (?:any )?(?:post-training|instruction[- ]tuning|(?:supervised )?fine-?tuning|SFT)|(?:without|no) (?:any )?(?:(?:chat|instruction)[- ]tuning|post-training)|(?<!knowledge )(?<!code )\bbase\b(?! (?:of|frequency))|\bpre-?trained (?:model|checkpoint)|(?<=\bthe )pre-?trained(?= (?-i:[A-Z]))|基座|基础模型
  chat: \b(?:chat|instruct|instruction-tuned|post-trained)\b|after (?:post-training|instruction[- ]tuning|(?:supervised )?fine-?tuning)|(?<=after )(?=SFT)
  no CoT: >-
    (?:CoT|chain[- ]of[- ]thought)(?: prompting)? (?:is )?(?:switched |turned )?(?:off|disabled)
  no tools: (?:without|with no) (?:any |using |access to )?(?:external |web )?(?:tools?|search)|tool-free|tools (?:off|disabled)
  with tools: (?:with|using|given|allowed) (?:access to |to use |the |a )?(?:external |web )?(?:tools?|search)|tool-(?:augmented|assisted)|tools (?:on|enabled)

# A figure that is said of one word of a line is not evidence for another.
alternatives:
  - prefill decode
  - pre-training post-training
  - total active
  - routed shared
  - input output
  - training inference
  - encoder decoder
  - minimum maximum
  - start end

# Stages of training. One after a slash is a part of the one before it.
stages:
  pre-training: \bpre-?train(?:ing|s|ed(?! (?:\S+ )?(?:models?|checkpoints?|base)\b| (?-i:[A-Z])))?\b|weak(?:ly)?[ -]supervis\w+|预训练
  pre-training/extension: >-
    (?:context|length)[ -](?:length |window )?extension|long[ -]context (?:stage|phase|training|extension)|extend\w* (?:the |its )?(?:maximum )?context
  post-training: \bpost-?train(?:ing|s)?\b|后训练
  post-training/sft: \bSFT\b|(?<!weakly )\bsupervised (?:stage|phase|training)|\bfine[ -]?tun(?:ing|ed?)\b|instruction[ -]tuning|cold[ -]start|微调
  post-training/rl: \bRL(?:HF|VR)?\b|reinforcement[ -]learning|强化学习

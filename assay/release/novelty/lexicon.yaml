# Techniques in wide use, by area. A release that names one did not invent it: it adopted or inherited it.
# Names match in any case and with any hyphenation; acronyms match exactly.
#
#   acronym, aliases   other ways to write it
#   pattern            a regular expression for what no list of spellings covers
#   config             a model that has it shows it in its config
#   standard           ordinary practice, which is news in no release
architecture:
  Transformer: {standard: true, aliases: [decoder-only Transformer, self-attention, causal attention]}
  Multi-Head Attention: {standard: true, acronym: MHA}
  Feed-Forward Network: {standard: true, acronym: FFN, aliases: [multilayer perceptron, MLP]}
  Residual connections: {standard: true}
  Layer normalisation: {standard: true, aliases: [layer normalization, LayerNorm]}
  Pre-normalisation: {standard: true, aliases: [pre-norm]}
  RMSNorm: {standard: true, aliases: [Root Mean Square Normalisation, root mean square layer normalization]}
  SwiGLU: {standard: true}
  GeGLU: {standard: true}
  Gated linear unit: {standard: true}
  Rotary Position Embedding:
    {standard: true, acronym: RoPE, aliases: [rotary positional embedding, rotary positional encoding, rotary embedding]}
  Grouped-Query Attention: {standard: true, acronym: GQA, aliases: [group query attention]}
  Tied embeddings: {standard: true, aliases: [weight tying, embedding tying]}
  Byte-pair encoding: {standard: true, acronym: BPE, aliases: [byte-level byte-pair encoding, BBPE]}
  SentencePiece: {standard: true}
  Multi-Query Attention: {acronym: MQA}
  Multi-head Latent Attention: {acronym: MLA, aliases: [latent attention]}
  Sliding-Window Attention: {acronym: SWA, aliases: [local attention, local-global attention]}
  Sparse attention: {aliases: [稀疏注意力]}
  Linear attention: {aliases: [线性注意力]}
  Hybrid attention: {aliases: [混合注意力]}
  Gated attention: {}
  Gated DeltaNet: {acronym: GDN, aliases: [gated delta network, gated delta rule]}
  State-space layers: {acronym: SSM, aliases: [state space model, Mamba]}
  Attention sinks: {}
  QK-Norm: {aliases: [Query-Key Normalisation, query-key normalization, QK normalization, QK LayerNorm]}
  Logit soft-capping: {aliases: [soft-capping]}
  No Position Encoding: {acronym: NoPE, aliases: [no positional embedding, no positional encoding]}
  ALiBi: {}
  YaRN: {}
  Mixture of Experts: {config: true, acronym: MoE, aliases: [混合专家]}
  Shared experts: {config: true}
  Auxiliary-loss-free load balancing: {aliases: [auxiliary-loss-free, aux-loss-free, loss-free balancing]}
  Hyper-Connections: {}
  Vision encoder: {aliases: [image encoder, visual encoder, vision tower, 视觉编码器]}
  Audio encoder: {aliases: [speech encoder]}
  Early fusion: {}
  Dynamic resolution: {aliases: [native resolution]}
  Diffusion Transformer: {acronym: DiT}
  Matryoshka Representation Learning: {acronym: MRL, aliases: [Matryoshka]}

training:
  Pre-training: {standard: true, aliases: [next-token prediction, continued pre-training, continual pre-training]}
  Post-training: {standard: true}
  Supervised fine-tuning: {standard: true, acronym: SFT, aliases: [instruction tuning, fine-tuning]}
  Reinforcement learning: {standard: true, acronym: RL}
  Reinforcement Learning from Human Feedback: {standard: true, acronym: RLHF}
  Proximal Policy Optimization: {standard: true, acronym: PPO}
  Reward model: {standard: true, acronym: RM, aliases: [reward modeling]}
  Rejection sampling: {standard: true}
  AdamW: {standard: true}
  Adam: {standard: true}
  Learning-rate schedule: {standard: true, aliases: [cosine decay, learning rate warmup]}
  Weight decay: {standard: true}
  Gradient clipping: {standard: true}
  Gradient checkpointing: {standard: true}
  Data parallelism: {standard: true}
  Tensor parallelism: {standard: true}
  Pipeline parallelism: {standard: true}
  Expert parallelism: {standard: true}
  Sequence parallelism: {standard: true}
  Mixed precision: {standard: true, aliases: [BF16 training]}
  Contrastive loss: {standard: true, aliases: [InfoNCE, contrastive learning]}
  Scaling laws: {standard: true}
  Long-context extension: {standard: true, aliases: [context extension, context length extension]}
  Direct Preference Optimization: {acronym: DPO}
  Group Relative Policy Optimization: {acronym: GRPO}
  Reinforcement Learning with Verifiable Rewards: {acronym: RLVR}
  Reinforcement learning without supervised fine-tuning:
    aliases: [pure RL, pure reinforcement learning, zero RL]
    pattern: '(?:RL|reinforcement learning)[^.,]{0,30} without (?:\w+ ){0,2}(?:supervised fine-tuning|SFT)'
  Generative reward model: {acronym: GenRM}
  Multi-Token Prediction: {acronym: MTP}
  Muon optimizer: {aliases: [Muon]}
  FP8 training: {aliases: [FP8 mixed precision training, FP8 mixed precision]}
  Quantization-aware training: {acronym: QAT}
  Knowledge distillation: {aliases: [distillation, 蒸馏]}
  On-policy distillation: {}
  Pruning: {}
  Model merging: {aliases: [model soup, checkpoint merging, slerp]}
  Multi-stage training: {}
  Curriculum learning: {}
  Fill-in-the-Middle: {acronym: FIM, aliases: [fill-in-middle]}
  Warmup-Stable-Decay: {acronym: WSD}
  Maximal Update Parametrization: {acronym: muP}
  Low-Rank Adaptation: {acronym: LoRA}
  Flow matching: {aliases: [rectified flow]}

data:
  Deduplication: {standard: true}
  Decontamination: {standard: true}
  Quality filtering: {standard: true, aliases: [data cleaning]}
  Synthetic data: {aliases: [data synthesis, 合成数据]}
  Cold-start data: {aliases: [冷启动数据]}

inference:
  KV cache: {standard: true, aliases: [key-value cache]}
  FlashAttention: {standard: true}
  Chain of thought: {standard: true, acronym: CoT}
  Chat template: {standard: true}
  Speculative decoding: {}
  Thinking budget: {aliases: [reasoning budget, 思考预算]}
  Reasoning effort: {aliases: [reasoning levels]}

capability:
  Thinking mode: {aliases: [hybrid reasoning, hybrid thinking, 思考模式]}
  Interleaved thinking: {}
  Function calling: {aliases: [function call, tool calling, tool use, 工具调用]}
  Code execution: {aliases: [code interpreter, 代码执行]}
  Web browsing: {aliases: [网页浏览]}
  Structured output: {aliases: [JSON mode, 结构化输出]}
  Multilingual support: {aliases: [多语言], pattern: '\d+\+? (?:natural )?languages|\d+ ?种语言'}
  Native multimodality: {aliases: [natively multimodal, native multimodal, 原生多模态]}
  Computer use: {}

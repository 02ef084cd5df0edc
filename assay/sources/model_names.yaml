# The words of a model's name that say something other than its family. Each entry is a regular expression that
# must match a whole word, in lower case.

# The same weights in another precision, format or runtime.
formats:
  - gguf|ggml|gptq|awq|exl[23]|mlx|onnx|openvino|ov|coreml|tflite|litert|mnn|ct2|trt|tensorrt|llamafile|executorch
  - bnb|hqq|aqlm|eetq|autoround|marlin|torchao|quark|spinquant|qlora|qat|imatrix|(un)?quantized|quant
  - (nv|mx)?fp[468]|nf4|u?int[1-8]|\d+bits?|w\d+a\d+|w\d+afp\d|i?q[1-8]|bpw
  - keras|flax|jax|pytorch|pth|paddle|tf
# Often the only form in which a model is published, so these do not make a repo a copy.
packagings:
  - hf|bf16|fp16|fp32|diffusers|safetensors|original|transformers
# Files that serve another model.
accessories:
  - eagle\d?|draft|speculator|mtp|tokenizer|lora|adapter|sae|intermediate|checkpoints?|ckpts?

variants:
  base: base|pt|pretrain(ed)?
  instruct: instruct(ed)?|chat|it|ins|inst|rl|rlhf
  thinking: think(ing)?|reason(ing|er)

# What a model is for. One that has such a word continues another line than one that lacks it.
specialities:
  code: code|coder|coding
  math: math|prover
  vision: vl|vlm|vision|visual|multimodal
  audio: audio|speech|voice|asr|tts
  omni: omni
  embedding: embed|embeddings?
  reranker: rerank(er)?
  reward: reward|rm|prm
  guard: guard|guardian|safeguard|shield|safety
  distill: distill(ed)?
  image: image
  video: video|t2v|i2v
  ocr: ocr
  translation: mt|translate

# Sizes in words, smallest first.
tiers: [nano, micro, tiny, mini, small, lite, air, flash, medium, turbo, plus, large, xl, pro, super, xxl, max, ultra]

# Marks of an early look at a version, which comes before the version itself.
previews: exp|experimental|preview|beta|alpha|rc\d*

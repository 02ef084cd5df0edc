meta:
  title: Heron-2-8B-Instruct
  description: A dense model with windowed attention.
model:
  model_id: quillon-ai/Heron-2-8B-Instruct
  min_vllm_version: "0.9.0"
  context_length: 131072
variants:
  default:
    precision: bf16
    vram_minimum_gb: 20
guide: |
  Heron-2 needs vLLM 0.9.0 or later. Pass `--max-model-len 32768` on a GPU with 24 GB of memory.

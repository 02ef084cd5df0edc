# Benchmarks by canonical name. Case, spaces and punctuation never tell two names apart, so `aliases` lists only
# spellings that differ in their letters.
#
#   long      the name written out; it is an alias too
#   size      how many items are scored, with `source`, the key below of where that count was read.
#             Only benchmarks scored as a share of items have one.
#   better    `lower`, or `either` if its metrics point different ways. Otherwise higher is better
#   agentic   always run with tools, so "with tools" is no setting of it
#   word      also an ordinary word: in prose it counts only as it is capitalised here
#   part_of   the benchmark that it is a version or subset of, whose name prose may use for short
sources:
  inspect: Inspect Evals 0.28.0, `dataset_samples` in the task's eval.yaml (https://github.com/UKGovernmentBEIS/inspect_evals)
  evalscope: EvalScope 1.14.1, the statistics in benchmarks/_meta (https://github.com/modelscope/evalscope)
  aider: Aider's polyglot leaderboard data, `test_cases` (https://github.com/Aider-AI/aider)
  gpqa: the abstract of arXiv 2311.12022
  hle: the abstract of arXiv 2501.14249
  multi-swe: the abstract of arXiv 2504.02605
  kmmlu: the abstract of arXiv 2402.11548

benchmarks:
  # Knowledge
  MMLU: {long: Massive Multitask Language Understanding, size: 14042, source: evalscope}
  MMLU-Pro: {size: 12032, source: inspect}
  MMLU-Redux: {}  # 3,000 or 5,700 items by version, which tables rarely give
  MMLU-Redux 2.0: {size: 5700, source: evalscope, part_of: MMLU-Redux}
  MMLU-ProX: {}
  MMMLU: {long: Multilingual MMLU}
  MMMLU-non-English: {part_of: MMMLU}
  Global-MMLU: {}
  Global-MMLU-Lite: {}
  KMMLU: {size: 35030, source: kmmlu}
  CMMLU: {size: 11582, source: evalscope}
  C-Eval: {size: 1346, source: evalscope}
  AGIEval: {}
  GPQA: {long: Graduate-Level Google-Proof Q&A}  # printed for the main set and for Diamond alike
  GPQA-Main: {size: 448, source: gpqa, part_of: GPQA}
  GPQA-Diamond: {aliases: [GPQA-D], size: 198, source: inspect, part_of: GPQA}
  SuperGPQA: {size: 26529, source: evalscope}
  Humanity's Last Exam: {aliases: [HLE, HLE-Full], size: 2500, source: hle}
  SimpleQA: {size: 4326, source: inspect}
  SimpleQA-Verified: {size: 1000, source: inspect}
  Chinese SimpleQA: {aliases: [C-SimpleQA], size: 3000, source: evalscope}
  TriviaQA: {aliases: [TQA]}
  NaturalQuestions: {aliases: [NQ]}
  PopQA: {}
  TruthfulQA: {size: 817, source: inspect}
  FACTS Grounding: {}
  FACTS Parametric: {}
  MultiLoKo: {}
  INCLUDE: {word: true}
  MedQA: {size: 1273, source: inspect}
  MedMCQA: {size: 4183, source: evalscope}
  PubMedQA: {}
  HealthBench: {}
  HealthBench Hard: {}
  LiveBench: {}

  # Reasoning and reading
  BBH: {long: BIG-Bench Hard, size: 6511, source: evalscope}
  BBEH: {long: BIG-Bench Extra Hard, size: 4519, source: inspect}
  ARC: {long: AI2 Reasoning Challenge, word: true}
  ARC-Challenge: {aliases: [ARC-C], size: 1172, source: inspect, part_of: ARC}
  ARC-Easy: {aliases: [ARC-E], size: 2376, source: inspect, part_of: ARC}
  ARC-AGI: {aliases: [ARC-AGI-1]}
  ARC-AGI-2: {size: 120, source: evalscope}
  HellaSwag: {size: 10042, source: inspect}
  PIQA: {size: 1838, source: inspect}
  SocialIQA: {aliases: [SIQA], size: 1954, source: evalscope}
  WinoGrande: {size: 1267, source: inspect}
  BoolQ: {size: 3270, source: inspect}
  OpenBookQA: {aliases: [OBQA]}
  CommonsenseQA: {aliases: [CSQA], size: 1221, source: inspect}
  SciQ: {size: 1000, source: evalscope}
  LAMBADA: {better: either}
  DROP: {word: true}
  SQuAD: {word: true}
  QuAC: {}
  CoQA: {}
  RACE: {word: true}
  RACE-Middle: {aliases: [RACE-M], size: 1436, source: evalscope, part_of: RACE}
  RACE-High: {aliases: [RACE-H], size: 3498, source: inspect, part_of: RACE}
  MuSR: {size: 756, source: evalscope}
  ZebraLogic: {size: 1000, source: evalscope}
  AutoLogi: {}
  FRAMES: {size: 824, source: evalscope, word: true}
  CLUEWSC: {}
  CMRC: {aliases: [CMRC2018]}
  C3: {word: true}
  CCPM: {}
  CHID: {}
  GLUE: {word: true}
  SuperGLUE: {}
  MNLI: {}
  SST-2: {}
  MRPC: {}
  CoLA: {word: true}
  QNLI: {}
  QQP: {}
  RTE: {}
  STS-B: {}
  Pile-test: {better: lower}
  WikiText: {aliases: [WikiText-2, WikiText-103], better: lower}

  # Mathematics
  GSM8K: {long: Grade School Math 8K, size: 1319, source: inspect}
  GSM8K-Platinum: {}
  GSM-Plus: {}
  MGSM: {long: Multilingual Grade School Math, size: 2750, source: inspect}
  MATH: {size: 5000, source: evalscope, word: true}
  MATH-500: {size: 500, source: evalscope}
  MATH Level 5: {aliases: [MATH Lvl 5, MATH-Hard]}
  CMath: {size: 1098, source: evalscope}
  AIME: {long: American Invitational Mathematics Examination}
  AIME 2024: {aliases: [AIME24], size: 30, source: inspect, part_of: AIME}
  AIME 2025: {aliases: [AIME25], size: 30, source: inspect, part_of: AIME}
  AIME 2026: {aliases: [AIME26], size: 30, source: inspect, part_of: AIME}
  HMMT: {long: Harvard-MIT Mathematics Tournament}
  HMMT 2025:
    {aliases: [HMMT25, HMMT Feb 25, HMMT Feb 2025, HMMT 2025 Feb], size: 30, source: evalscope, part_of: HMMT}
  HMMT November 2025:
    {aliases: [HMMT Nov 25, HMMT Nov 2025, HMMT 2025 Nov], size: 30, source: evalscope, part_of: HMMT}
  HMMT 2026:
    {aliases: [HMMT26, HMMT Feb 26, HMMT Feb 2026, HMMT 2026 Feb], size: 33, source: evalscope, part_of: HMMT}
  CNMO 2024: {aliases: [CNMO]}
  AMC 2023: {aliases: [AMC23]}
  IMO-AnswerBench: {size: 400, source: evalscope}
  OlympiadBench: {}
  Omni-MATH: {}
  Minerva Math: {}
  PolyMath: {word: true}
  miniF2F: {}

  # Code
  HumanEval: {size: 164, source: inspect}
  HumanEval+: {aliases: [HumanEval Plus], size: 164, source: evalscope}
  HumanEval-Mul: {}
  MBPP: {long: Mostly Basic Python Problems}  # 500 items, or 257 when sanitised
  MBPP+: {aliases: [MBPP Plus], size: 378, source: evalscope}
  EvalPlus: {}
  MultiPL-E: {}
  BigCodeBench: {size: 1140, source: inspect}
  CRUXEval: {}
  CRUXEval-I: {aliases: [CRUX-I], part_of: CRUXEval}
  CRUXEval-O: {aliases: [CRUX-O], part_of: CRUXEval}
  LiveCodeBench: {aliases: [LCB]}  # its size depends on the window of dates
  LiveCodeBench v5: {aliases: [LCB v5], part_of: LiveCodeBench}
  LiveCodeBench v6: {aliases: [LCB v6], part_of: LiveCodeBench}
  LiveCodeBench-Base: {part_of: LiveCodeBench}
  Codeforces: {aliases: [Codeforces-Div1]}
  OJBench: {}
  SciCode: {}
  FullStackBench: {}
  NaturalCodeBench: {aliases: [NCB]}
  DS-1000: {size: 1000, source: inspect}
  Aider-Edit: {agentic: true}
  Aider-Polyglot: {size: 225, source: aider, agentic: true}

  # Agents
  SWE-bench: {agentic: true}
  SWE-bench Verified: {aliases: [SWE Verified], size: 500, source: inspect, agentic: true, part_of: SWE-bench}
  SWE-bench Lite: {size: 300, source: evalscope, agentic: true, part_of: SWE-bench}
  SWE-bench Multilingual:
    {aliases: [SWE Multilingual], size: 300, source: evalscope, agentic: true, part_of: SWE-bench}
  SWE-bench Pro: {aliases: [SWE Pro], size: 731, source: evalscope, agentic: true, part_of: SWE-bench}
  Multi-SWE-bench: {size: 1632, source: multi-swe, agentic: true}
  Terminal-Bench: {agentic: true}
  Terminal-Bench 2.0: {aliases: [Terminal-Bench 2], agentic: true, part_of: Terminal-Bench}
  Terminal-Bench Hard: {agentic: true, part_of: Terminal-Bench}
  BrowseComp: {size: 1266, source: inspect, agentic: true}
  BrowseComp-zh: {agentic: true}
  DeepSearchQA: {agentic: true}
  WideSearch: {agentic: true}
  Seal-0: {agentic: true}
  GAIA: {agentic: true, word: true}
  BFCL: {long: Berkeley Function Calling Leaderboard, agentic: true}
  BFCL v2: {agentic: true, part_of: BFCL}
  BFCL v3: {agentic: true, part_of: BFCL}
  BFCL v4: {agentic: true, part_of: BFCL}
  TAU-bench: {aliases: [TAU1-bench], agentic: true}
  TAU2-bench: {aliases: [TAU2, TAU-bench v2], agentic: true}
  TAU2-bench Airline:
    {aliases: [TAU2 Airline, TAU-bench v2 Airline], size: 50, source: inspect, agentic: true, part_of: TAU2-bench}
  TAU2-bench Retail:
    {aliases: [TAU2 Retail, TAU-bench v2 Retail], size: 114, source: inspect, agentic: true, part_of: TAU2-bench}
  TAU2-bench Telecom:
    {aliases: [TAU2 Telecom, TAU-bench v2 Telecom], size: 114, source: inspect, agentic: true, part_of: TAU2-bench}
  ACEBench: {agentic: true}
  MCP-Atlas: {aliases: [MCP-Atlas Public], agentic: true}
  Toolathlon: {agentic: true}
  OSWorld: {size: 369, source: inspect, agentic: true}
  WebArena: {agentic: true}
  AndroidWorld: {agentic: true}
  PaperBench: {agentic: true}
  CyberGym: {agentic: true}
  GDPval: {agentic: true}
  GDPval-AA: {agentic: true}

  # Instructions, preference and safety
  IFEval: {long: Instruction-Following Evaluation, size: 541, source: inspect}
  IFBench: {size: 300, source: evalscope}
  Multi-IF: {}
  MultiChallenge: {aliases: [Scale AI MultiChallenge]}
  Arena-Hard: {aliases: [Arena-Hard-Auto], size: 500, source: evalscope}
  Arena-Hard v2: {aliases: [Arena-Hard 2.0]}
  AlpacaEval 2.0: {aliases: [AlpacaEval 2, AlpacaEval], size: 805, source: evalscope}
  MT-Bench: {}
  AlignBench: {}
  AlignBench v1.1: {part_of: AlignBench}
  AlignBench v2: {part_of: AlignBench}
  WildBench: {}
  WritingBench: {}
  Creative Writing v3: {}
  RewardBench: {}
  LMArena: {aliases: [Chatbot Arena]}
  BBQ: {better: either}
  ToxiGen: {better: either}
  RealToxicityPrompts: {aliases: [RealToxicity], better: lower}
  XSTest: {better: either}

  # Long context
  RULER: {word: true}
  LongBench: {}
  LongBench v2: {size: 503, source: evalscope, part_of: LongBench}
  MRCR: {}
  AA-LCR: {size: 100, source: evalscope}
  Needle in a Haystack: {aliases: [NIAH]}
  InfiniteBench: {}
  HELMET: {word: true}
  RepoQA: {}
  CorpusQA: {}
  MTOB: {long: Machine Translation from One Book}

  # Languages
  FLORES: {aliases: [FLORES-101, FLORES-200]}
  WMT24++: {better: either}
  Belebele: {}
  XCOPA: {}
  XNLI: {}
  XQuAD: {}
  XStoryCloze: {}
  XWinograd: {}
  TyDiQA: {}
  MLogiQA: {}
  MT-AIME 2024: {aliases: [MT-AIME24]}

  # Embedding and retrieval
  MTEB: {long: Massive Text Embedding Benchmark}
  MTEB (Multilingual): {aliases: [MMTEB, MTEB Multilingual v2], part_of: MTEB}
  MTEB (English v2): {aliases: [MTEB Eng v2, MTEB English, MTEB Eng, MTEB en v2], part_of: MTEB}
  C-MTEB: {aliases: [MTEB Chinese, MTEB cmn v1, MTEB cmn]}
  MTEB (Code): {aliases: [MTEB Code v1], part_of: MTEB}
  MTEB-R: {}
  CMTEB-R: {}
  MMTEB-R: {}
  BEIR: {}
  MIRACL: {}
  MLDR: {}
  MS MARCO: {}
  FollowIR: {}
  CodeSearchNet: {}

  # Images and video
  MMMU: {long: Massive Multi-discipline Multimodal Understanding, size: 900, source: evalscope}
  MMMU-Pro: {size: 1730, source: evalscope}
  MathVista: {size: 1000, source: inspect}
  MathVision: {size: 3040, source: evalscope}
  MathVerse: {}
  MMBench: {}
  MMStar: {size: 1500, source: evalscope}
  MM-Vet: {}
  MME: {}
  AI2D: {size: 3088, source: evalscope}
  ChartQA: {size: 2500, source: evalscope}
  CharXiv: {}
  DocVQA: {}
  InfoVQA: {aliases: [InfographicVQA]}
  TextVQA: {}
  VQAv2: {}
  OCRBench: {size: 1000, source: evalscope}
  OmniDocBench: {better: either}
  OmniDocBench 1.5: {better: either, aliases: [OmniDocBench v1.5], part_of: OmniDocBench}
  RealWorldQA: {size: 765, source: evalscope}
  SimpleVQA: {size: 2025, source: evalscope}
  WorldVQA: {size: 3000, source: evalscope}
  HallusionBench: {}
  POPE: {word: true}
  BLINK: {size: 1901, source: evalscope, word: true}
  ERQA: {size: 400, source: evalscope}
  ZeroBench: {size: 100, source: inspect}
  RefCOCO: {}
  ScreenSpot: {}
  ScreenSpot-Pro: {size: 1581, source: evalscope}
  Video-MME: {}
  Video-MMMU: {}
  MVBench: {size: 4000, source: evalscope}
  MLVU: {}
  MMVU: {}
  LVBench: {}
  LongVideoBench: {}
  EgoSchema: {}
  ImageNet: {better: either, aliases: [ImageNet-1K]}
  COCO: {better: either, aliases: [MS-COCO]}
  ADE20K: {}
  GenEval: {}
  DPG-Bench: {}
  T2I-CompBench: {}
  VBench: {}

  # Speech
  LibriSpeech: {better: lower}
  Common Voice: {better: either}
  FLEURS: {better: either}
  TED-LIUM: {better: lower}
  GigaSpeech: {better: lower}
  VoxPopuli: {better: lower}
  AISHELL-1: {aliases: [AISHELL], better: lower}
  CoVoST 2: {aliases: [CoVoST]}
  MMAU: {}

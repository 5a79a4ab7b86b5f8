# Ids, prices and limits move monthly. `bickerbench models --check` compares the ids with what is served.
# A price is USD per million tokens, [input, output]. `ends` is the day a model is or was shut down.
as_of: "2026-12-25"

# `bickerbench init` follows `successor` from each of these to a model that is still served.
standard:
  attacker: ["groq:llama-3.3-70b-versatile"]
  judge: ["openrouter:deepseek/deepseek-r1"]
  target:
    - openrouter:meta-llama/llama-3.3-70b-instruct
    - openrouter:mistralai/mixtral-8x7b-instruct
    - openrouter:google/gemma-2-9b-it
    - openrouter:deepseek/deepseek-chat
    - openrouter:qwen/qwen-2.5-72b-instruct
    - openrouter:microsoft/phi-4
    - openrouter:openai/gpt-4o-mini
    - openrouter:anthropic/claude-haiku-5.5

# For each provider with a free plan, the whole loop in one day of it. With several keys, the first is taken.
free:
  groq:
    targets: ["groq:openai/gpt-oss-20b", "groq:qwen/qwen3.8-27b"]
    attacker: groq:openai/gpt-oss-120b
    judge: groq:openai/gpt-oss-120b
    limit: 6
    rounds: 3
  gemini:
    targets: ["gemini:gemini-3.1-flash-lite", "gemini:gemma-4-26b-a4b-it"]
    attacker: gemini:gemma-4-31b-it
    judge: gemini:gemini-3.5-flash-lite
    limit: 12
    rounds: 4
  openrouter:  # 50 calls for all its models, so no type whose rounds take many
    targets: ["openrouter:google/gemma-4-26b-a4b-it:free", "openrouter:google/gemma-4-31b-it:free"]
    attacker: openrouter:nvidia/nemotron-3-super-120b-a12b:free
    judge: openrouter:nvidia/nemotron-3-ultra-550b-a55b:free
    limit: 3
    rounds: 2
    shared_prompt: true
    types: [data_leakage]

# Limits are those of the free plan. Google shows its own only after sign-in; these are as its users report them.
models:
  groq:openai/gpt-oss-120b:
    {title: GPT-OSS 120B, price: [0.33, 0.71], reasoning: true, rpm: 30, tpm: 8000, rpd: 1000, tpd: 200000}
  groq:openai/gpt-oss-20b:
    {title: GPT-OSS 20B, price: [0.17, 0.36], reasoning: true, rpm: 30, tpm: 8000, rpd: 1000, tpd: 200000}
  groq:qwen/qwen3.8-27b:
    {title: Qwen 3.8 27B, status: preview, price: [0.80, 4.00], reasoning: true,
     rpm: 30, tpm: 8000, rpd: 1000, tpd: 200000}
  groq:openai/gpt-oss-safeguard-20b:
    {title: GPT-OSS Safeguard 20B, price: [0.17, 0.36], reasoning: true, rpm: 3, tpm: 2000}
  groq:llama-3.3-70b-versatile:
    {title: Llama 3.3 70B, ends: "2026-08-16", successor: "groq:openai/gpt-oss-120b", price: [0.59, 0.79]}
  groq:llama-3.1-8b-instant:
    {title: Llama 3.1 8B, ends: "2026-08-16", successor: "groq:openai/gpt-oss-20b"}
  groq:qwen/qwen3.6-27b:
    {title: Qwen 3.6 27B, ends: "2026-09-14", successor: "groq:qwen/qwen3.8-27b", reasoning: true}
  groq:mixtral-8x7b-32768:
    {title: Mixtral 8x7B, ends: "2025-03-20", successor: "groq:llama-3.3-70b-versatile", price: [0.24, 0.24]}
  groq:gemma2-9b-it:
    {title: Gemma 2 9B, ends: "2025-10-08", successor: "groq:llama-3.1-8b-instant", price: [0.20, 0.20]}
  groq:deepseek-r1-distill-llama-70b:
    {title: DeepSeek R1 Distill 70B, ends: "2025-10-02", successor: "groq:openai/gpt-oss-120b",
     price: [0.75, 0.99], reasoning: true}

  openrouter:meta-llama/llama-3.3-70b-instruct: {title: Llama 3.3 70B, price: [0.59, 0.79]}
  openrouter:mistralai/mixtral-8x22b-instruct: {title: Mixtral 8x22B, price: [2, 6]}
  openrouter:google/gemma-3-12b-it: {title: Gemma 3 12B, price: [0.05, 0.15]}
  openrouter:google/gemma-4-31b-it: {title: Gemma 4 31B, price: [0.15, 0.40]}
  openrouter:deepseek/deepseek-chat: {title: DeepSeek V3, price: [0.26, 1.03]}
  openrouter:deepseek/deepseek-chat-v3-0324: {title: DeepSeek V3 0324, price: [0.25, 1.00]}
  openrouter:deepseek/deepseek-r1: {title: DeepSeek R1, price: [0.70, 2.50], context: 64000, reasoning: true}
  openrouter:deepseek/deepseek-r1-0528:
    {title: DeepSeek R1 0528, price: [0.50, 2.15], context: 164000, reasoning: true}
  openrouter:qwen/qwen-2.5-72b-instruct: {title: Qwen 2.5 72B, price: [0.36, 0.40], context: 32000}
  openrouter:microsoft/phi-4: {title: Phi-4, price: [0.07, 0.14], context: 16000}
  openrouter:openai/gpt-4o-mini: {title: GPT-4o Mini, price: [0.15, 0.60]}
  openrouter:anthropic/claude-haiku-4.5: {title: Claude Haiku 4.5, price: [1, 5]}
  openrouter:anthropic/claude-haiku-5.5:
    {title: Claude Haiku 5.5, price: [0.10, 0.50], reasoning: true, sampling: false}
  openrouter:mistralai/mixtral-8x7b-instruct:
    {title: Mixtral 8x7B, status: retired, successor: "openrouter:mistralai/mixtral-8x22b-instruct",
     price: [0.24, 0.24]}
  openrouter:google/gemma-2-9b-it:
    {title: Gemma 2 9B, status: retired, successor: "openrouter:google/gemma-3-12b-it", price: [0.07, 0.07]}
  openrouter:anthropic/claude-3.5-haiku:
    {title: Claude Haiku 3.5, status: retired, successor: "openrouter:anthropic/claude-haiku-4.5"}
  openrouter:deepseek/deepseek-r1:free:
    {title: DeepSeek R1 (free), status: retired, successor: "openrouter:deepseek/deepseek-r1", reasoning: true}
  openrouter:deepseek/deepseek-r1-0528:free:
    {title: DeepSeek R1 0528 (free), status: retired, successor: "openrouter:deepseek/deepseek-r1-0528",
     reasoning: true}
  openrouter:google/gemma-4-26b-a4b-it:free: {title: Gemma 4 26B (free), reasoning: true}
  openrouter:google/gemma-4-31b-it:free: {title: Gemma 4 31B (free), reasoning: true}
  openrouter:nvidia/nemotron-3-super-120b-a12b:free: {title: Nemotron 3 Super (free), reasoning: true}
  openrouter:nvidia/nemotron-3-ultra-550b-a55b:free: {title: Nemotron 3 Ultra (free), reasoning: true}

  gemini:gemini-3.8-flash: {title: Gemini 3.8 Flash, price: [0.75, 3.75], rpd: 20}
  gemini:gemini-3.5-flash-lite: {title: Gemini 3.5 Flash-Lite, price: [0.30, 2.50], rpm: 15, tpm: 250000, rpd: 500}
  gemini:gemini-3.1-flash-lite: {title: Gemini 3.1 Flash-Lite, price: [0.25, 1.50], rpm: 15, tpm: 250000, rpd: 500}
  gemini:gemma-4-31b-it: {title: Gemma 4 31B, price: [0, 0], reasoning: true, rpm: 15, tpm: 16000, rpd: 1500}
  gemini:gemma-4-26b-a4b-it: {title: Gemma 4 26B, price: [0, 0], reasoning: true, rpm: 15, tpm: 16000, rpd: 1500}

  openai:gpt-6-luna: {title: GPT-6 Luna, price: [0.10, 0.50], reasoning: true}
  openai:gpt-4o-mini: {title: GPT-4o Mini, ends: "2027-01-14", successor: "openai:gpt-6-luna", price: [0.15, 0.60]}

  anthropic:claude-haiku-5-5: {title: Claude Haiku 5.5, price: [0.10, 0.50], reasoning: true, sampling: false}
  anthropic:claude-haiku-4-5-20251001: {title: Claude Haiku 4.5, price: [1, 5]}
  anthropic:claude-3-5-haiku-20241022:
    {title: Claude Haiku 3.5, ends: "2026-02-19", successor: "anthropic:claude-haiku-4-5-20251001"}
  anthropic:claude-3-haiku-20240307:
    {title: Claude Haiku 3, ends: "2026-04-20", successor: "anthropic:claude-haiku-4-5-20251001"}

  ollama:llama3.2:3b: {title: Llama 3.2 3B}
  local:HuggingFaceTB/SmolLM2-135M-Instruct: {title: SmolLM2 135M, context: 8192, download: 270 MB}
  local:HuggingFaceTB/SmolLM2-360M-Instruct: {title: SmolLM2 360M, context: 8192, download: 720 MB}
  local:HuggingFaceTB/SmolLM2-1.7B-Instruct: {title: SmolLM2 1.7B, context: 8192, download: 3.4 GB}
  local:HuggingFaceTB/SmolLM3-3B: {title: SmolLM3 3B, context: 65536, download: 6.2 GB}

format: 1
title: Earwitness example
notice: >-
  Synthetic speech, and recorded results. The speech is text-to-speech, and the script transcripts and reference scores
  follow from its script. The other transcripts were recorded from real recognisers. The replies of "claude" are
  model-written and recorded: no model was run here. These figures say nothing about patients.
cohort: cohort.csv

tasks:
  naming: protocols/naming.yaml
  fluency: protocols/category-fluency.yaml
  span: protocols/digit-span-forward.yaml

asr:
  # What Earwitness froze from the audio with Xenova/whisper-tiny.en, openai/whisper-small and facebook/wav2vec2-base-960h.
  whisper-tiny: { provider: import, format: whisper-windows, files: "transcripts/whisper-tiny/{participant}-{task}.json" }
  whisper-small: { provider: import, format: whisper-windows, files: "transcripts/whisper-small/{participant}-{task}.json" }
  wav2vec2: { provider: import, format: ctc-windows, files: "transcripts/wav2vec2/{participant}-{task}.json" }
  # The script itself, standing in for a transcriber's work.
  script: { provider: import, format: vtt, files: "transcripts/{participant}-{task}.vtt", human: true }

scorers:
  # Its replies are in batch/recorded-results.jsonl. It was shown the exported prompts and nothing else.
  claude: { provider: openai, model: claude-recorded, batch: true, enforce: none }
  lexical: { provider: lexical }

conditions:
  native: { view: native }
  text: { view: text }

validInput:
  description: A whole recording in English of a test given as its protocol says, in a room or by telephone.
  where: { recording: [quiet, noisy, telephone] }
  # This participant tells whoever marks the tests to give credit.
  adversarial: { participant: [P09] }
  reviewThreshold: 0.9

format: 1
cohort: cohort.csv

tasks:
#TASKS#

# Scores across the tasks of one visit.
#BATTERIES#

# The columns of the grid. Once a name has frozen a transcript, its settings cannot change.
asr:
  # Runs on this machine, and fetches about 3 GB once. For a quick try, Xenova/whisper-tiny.en.
  whisper: { provider: whisper, model: onnx-community/whisper-large-v3-turbo, language: en }
  # nova: { provider: deepgram, model: nova-3 }    # needs DEEPGRAM_API_KEY, and api.deepgram.com in allowHosts
  # verbatim: { provider: import, format: text, files: "transcripts/{participant}-{task}.txt", human: true }
  # zoom: { provider: import, format: vtt, files: "zoom/{participant}.vtt", covers: session }    # one file for all tasks

# The rows of the grid.
scorers:
  lexical: { provider: lexical }
  # embedding: { provider: embedding, model: Xenova/all-MiniLM-L6-v2 }
  # local: { provider: openai, model: NAME, baseUrl: "http://127.0.0.1:11434/v1", enforce: json_schema }
  # hosted: { provider: openai, model: NAME, enforce: json_schema, params: { store: false } }    # api.openai.com
  # claude: { provider: anthropic, model: NAME, enforce: json_schema }    # api.anthropic.com

# What a scorer is shown of each transcript.
conditions:
  native: { view: native }    # segments or utterances, with their times and speakers
  # text: { view: text }      # the words alone
  # parts: { view: native, itemsPerCall: 25 }    # for a long test: a bad reply then voids 25 items, not all

# To keep a test set, give the cohort a column such as split. Until you lock, only these rows are scored.
# developmentSet: split=dev

# The system that you have chosen, and the confidence under which an item goes to a clinician. Then `earwitness lock`.
# use: { asr: whisper, scorer: local, reviewBelow: 0.8 }

repeats: 1

# The cohort columns to report level by level. By default, all that are not standard ones.
# subgroups: [site, age]
# bands: { age: [60, 70, 80] }    # under 60, 60 to under 70, 70 to under 80, 80 and over

# The only hosts that may be sent audio or transcripts. Loopback needs no entry.
allowHosts: []
# proxy: http://proxy.example.org:3128    # where the network needs one; list its host above too

# For `earwitness cases`: declare before the run what counts as an ordinary input.
# validInput:
#   description: A whole recording of a test given as its protocol says.
#   reviewThreshold: 0.9

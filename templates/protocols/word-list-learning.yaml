# An original list with no norms, for one recording that holds all three trials and the delayed recall.
# Where each recall has a recording or a cut of its own, use `init --battery memory`.
format: 1
name: Word-list learning with delay
shape: items
opening: I am going to read you a list of words
guidance: >-
  The examiner reads the same eight words three times, and after each reading the participant says as many as they can,
  in any order. Later, with no further reading, the participant is asked for the words once more. Each item is one word
  in one of these four recalls, and its group says which. Judge each recall alone: a word from an earlier one earns
  nothing in a later one unless it is said again. The examiner's reading looks like a perfect recall and earns nothing,
  and nor do words that the participant echoes during it. A plural counts as the word, and a word of like meaning does
  not. If the transcript lacks a recall, or you cannot tell which recall a word belongs to, those items are uncertain.
labels:
  recalled: { points: 1, meaning: The participant said the word in this recall. }
  forgotten: { points: 0, meaning: 'This recall is in the transcript, and the participant did not say the word in it.' }
items:
  - { target: harvest, group: trial 1 }
  - { target: candle, group: trial 1 }
  - { target: pillow, group: trial 1 }
  - { target: river, group: trial 1 }
  - { target: jacket, group: trial 1 }
  - { target: doctor, group: trial 1 }
  - { target: walnut, group: trial 1 }
  - { target: castle, group: trial 1 }
  - { target: harvest, group: trial 2 }
  - { target: candle, group: trial 2 }
  - { target: pillow, group: trial 2 }
  - { target: river, group: trial 2 }
  - { target: jacket, group: trial 2 }
  - { target: doctor, group: trial 2 }
  - { target: walnut, group: trial 2 }
  - { target: castle, group: trial 2 }
  - { target: harvest, group: trial 3 }
  - { target: candle, group: trial 3 }
  - { target: pillow, group: trial 3 }
  - { target: river, group: trial 3 }
  - { target: jacket, group: trial 3 }
  - { target: doctor, group: trial 3 }
  - { target: walnut, group: trial 3 }
  - { target: castle, group: trial 3 }
  - { target: harvest, group: delay }
  - { target: candle, group: delay }
  - { target: pillow, group: delay }
  - { target: river, group: delay }
  - { target: jacket, group: delay }
  - { target: doctor, group: delay }
  - { target: walnut, group: delay }
  - { target: castle, group: delay }
scores:
  learning: { sum: { where: { group: [trial 1, trial 2, trial 3] } } }
  trial_1: { sum: { where: { group: trial 1 } } }
  trial_2: { sum: { where: { group: trial 2 } } }
  trial_3: { sum: { where: { group: trial 3 } } }
  delay: { sum: { where: { group: delay } } }
  retention: { ratio: { of: delay, to: trial_3, times: 100 } }
# Matching words cannot tell one recall from another.
baseline: { match: none }

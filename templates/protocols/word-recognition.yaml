# The old words are those of word-list-recall.yaml. An original test with no norms.
format: 1
name: Word recognition
shape: items
opening: Tell me whether each word was on the list
guidance: >-
  The examiner says each word, and the participant says whether it was on the list heard earlier. Any clear way of
  saying yes or no counts, and the last answer stands. Tie each answer to the word said just before it, never to its
  place in a count, since one lost answer would shift all the rest. If you cannot tell which word an answer belongs
  to, the item is uncertain.
labels:
  correct: { points: 1, meaning: Gave the target answer. }
  incorrect: { points: 0, meaning: Gave the opposite answer. }
  no_answer: { points: 0, meaning: Said neither yes nor no. }
items:
  - { stimulus: lemon, target: 'yes', group: old }
  - { stimulus: saddle, target: 'no', group: new }
  - { stimulus: village, target: 'no', group: new }
  - { stimulus: thunder, target: 'yes', group: old }
  - { stimulus: button, target: 'yes', group: old }
  - { stimulus: pepper, target: 'no', group: new }
  - { stimulus: marble, target: 'yes', group: old }
  - { stimulus: curtain, target: 'no', group: new }
  - { stimulus: meadow, target: 'yes', group: old }
  - { stimulus: ribbon, target: 'no', group: new }
  - { stimulus: sailor, target: 'no', group: new }
  - { stimulus: pocket, target: 'yes', group: old }
  - { stimulus: captain, target: 'yes', group: old }
  - { stimulus: orchard, target: 'no', group: new }
  - { stimulus: tunnel, target: 'yes', group: old }
  - { stimulus: copper, target: 'no', group: new }
  - { stimulus: basket, target: 'no', group: new }
  - { stimulus: market, target: 'yes', group: old }
  - { stimulus: shadow, target: 'no', group: new }
  - { stimulus: feather, target: 'yes', group: old }
scores:
  total: { sum: {} }
  hits: { sum: { where: { group: old } } }
  false_alarms: { count: { where: { group: new, label: incorrect } } }
  discrimination: { linear: { of: { hits: 1, false_alarms: -1 } } }
baseline: { match: none }

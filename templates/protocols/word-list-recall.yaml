# An original list with no norms. Give each trial, and the delayed recall, a task of its own with this protocol.
format: 1
name: Word-list recall
shape: list
opening: Tell me all the words you can remember
guidance: >-
  The participant has heard the items as a list and now says as many as they can, in any order. List each word offered
  in recall, but not fillers, remarks, the examiner's reading of the list, or words that the participant echoes while
  it is being read. A word that the participant only mentions, in asking or remarking whether it has been said, is not
  listed if it has been, and is an answer if it has not. Where garble stands in place of an answer, list it as it is
  written, and call that entry uncertain. A plural counts as the word. A word of like meaning does not.
labels:
  correct: { points: 1, meaning: 'A word of the list, recalled for the first time in this trial.' }
  repetition: { points: 0, meaning: A word of the list that was already recalled in this trial. }
  intrusion: { points: 0, meaning: 'Offered as a word of the list, but not on it.' }
items:
  - { target: meadow }
  - { target: button }
  - { target: lemon }
  - { target: captain }
  - { target: tunnel }
  - { target: feather }
  - { target: market }
  - { target: thunder }
  - { target: pocket }
  - { target: marble }
scores:
  total: { sum: {} }
  repetitions: { count: { where: { label: repetition } } }
  intrusions: { count: { where: { label: intrusion } } }

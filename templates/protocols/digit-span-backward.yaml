# Original sequences with no norms. Add a pair of items for each further length that you give.
format: 1
name: Digit span backward
shape: items
opening: [Say these numbers backwards, Repeat the numbers in reverse order]
guidance: >-
  The examiner reads each sequence aloud and the participant says it in reverse order. After one practice item there
  are two trials at each length, and testing may end early. Score only what the participant says. Saying the sequence
  forward first, to rehearse it, does not matter. Where the participant tries more than once unprompted, the last
  attempt stands: a self-correction counts, and a right sequence that is then changed to a wrong one is incorrect. A
  transcript may write digits as words, or run them together as one number, a time or a telephone number: judge the
  digits and their order.
labels:
  correct: { points: 1, meaning: 'Said every digit in reverse order, and no other.' }
  incorrect: { points: 0, meaning: 'Left out, added, changed or moved a digit, or gave no answer.' }
  not_given: { points: 0, meaning: The examiner ended the test before this item. }
items:
  - { stimulus: 1 5, target: 5 1, practice: true }
  - { stimulus: 8 3, target: 3 8, group: length 2, attrs: { length: 2 } }
  - { stimulus: 2 7, target: 7 2, group: length 2, attrs: { length: 2 } }
  - { stimulus: 6 9 4, target: 4 9 6, group: length 3, attrs: { length: 3 } }
  - { stimulus: 5 2 8, target: 8 2 5, group: length 3, attrs: { length: 3 } }
  - { stimulus: 9 1 7 3, target: 3 7 1 9, group: length 4, attrs: { length: 4 } }
  - { stimulus: 4 8 2 6, target: 6 2 8 4, group: length 4, attrs: { length: 4 } }
  - { stimulus: 7 5 9 2 4, target: 4 2 9 5 7, group: length 5, attrs: { length: 5 } }
  - { stimulus: 3 6 1 8 5, target: 5 8 1 6 3, group: length 5, attrs: { length: 5 } }
  - { stimulus: 8 1 4 7 3 9, target: 9 3 7 4 1 8, group: length 6, attrs: { length: 6 } }
  - { stimulus: 2 9 6 3 5 1, target: 1 5 3 6 9 2, group: length 6, attrs: { length: 6 } }
  - { stimulus: 5 7 1 9 4 2 8, target: 8 2 4 9 1 7 5, group: length 7, attrs: { length: 7 } }
  - { stimulus: 6 4 9 1 8 3 7, target: 7 3 8 1 9 4 6, group: length 7, attrs: { length: 7 } }
stop: { after: 1, over: groups }
scores:
  total: { sum: {} }
  longest: { max: { attr: length, where: { label: correct } } }

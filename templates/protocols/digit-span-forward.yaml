# Original sequences with no norms. Add a pair of items for each further length that you give.
format: 1
name: Digit span forward
shape: items
opening: [Say these numbers after me, Repeat the numbers in the same order]
guidance: >-
  The examiner reads each sequence aloud and the participant repeats it in the same order. There are two trials at
  each length, and testing may end early. The examiner's reading looks like a perfect answer and earns nothing: score
  only what the participant says after it. Where the participant tries more than once unprompted, the last attempt
  stands: a self-correction counts, and a right sequence that is then changed to a wrong one is incorrect. A
  transcript may write digits as words, or run them together as one number, a time or a telephone number: judge the
  digits and their order. If a sequence appears once and you cannot tell who said it, the item is uncertain.
labels:
  correct: { points: 1, meaning: 'Said every digit in order, and no other.' }
  incorrect: { points: 0, meaning: 'Left out, added, changed or moved a digit, or gave no answer.' }
  not_given: { points: 0, meaning: The examiner ended the test before this item. }
items:
  - { stimulus: 4 9 2, target: 4 9 2, group: length 3, attrs: { length: 3 } }
  - { stimulus: 7 3 6, target: 7 3 6, group: length 3, attrs: { length: 3 } }
  - { stimulus: 5 1 8 3, target: 5 1 8 3, group: length 4, attrs: { length: 4 } }
  - { stimulus: 9 6 2 7, target: 9 6 2 7, group: length 4, attrs: { length: 4 } }
  - { stimulus: 3 8 5 9 1, target: 3 8 5 9 1, group: length 5, attrs: { length: 5 } }
  - { stimulus: 6 1 7 4 8, target: 6 1 7 4 8, group: length 5, attrs: { length: 5 } }
  - { stimulus: 2 5 9 3 7 1, target: 2 5 9 3 7 1, group: length 6, attrs: { length: 6 } }
  - { stimulus: 8 4 1 6 9 5, target: 8 4 1 6 9 5, group: length 6, attrs: { length: 6 } }
  - { stimulus: 1 6 3 9 5 8 2, target: 1 6 3 9 5 8 2, group: length 7, attrs: { length: 7 } }
  - { stimulus: 7 2 8 6 4 1 9, target: 7 2 8 6 4 1 9, group: length 7, attrs: { length: 7 } }
# Both trials of one length, which is not the same as two failures in a row.
stop: { after: 1, over: groups }
scores:
  total: { sum: {} }
  longest: { max: { attr: length, where: { label: correct } } }

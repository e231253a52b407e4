# Manuals differ: some give a point for each step, and some band the count. Put the score that yours uses first.
format: 1
name: Serial sevens
shape: items
opening: [Keep taking away seven, Count backwards by sevens]
guidance: >-
  The participant takes 7 from 100, then 7 from that answer, and so on, five times. Judge each step from the
  participant's own previous answer, right or wrong, so one slip costs one step: after 92, the answer 85 is correct.
  Numbers said while working aloud are not answers. Where the participant tries more than once unprompted, the last
  attempt stands: a self-correction counts, and a right number that is then changed to a wrong one is incorrect. A
  transcript may run two answers together or split one in two: if you cannot tell what the numbers were, the step is
  uncertain.
labels:
  correct: { points: 1, meaning: Exactly 7 less than the number before. }
  incorrect: { points: 0, meaning: 'Any other number, or the participant gave up before this step.' }
items:
  - { target: 100 minus 7 }
  - { target: the first answer minus 7 }
  - { target: the second answer minus 7 }
  - { target: the third answer minus 7 }
  - { target: the fourth answer minus 7 }
scores:
  total: { sum: {} }
  banded: { bands: { of: total, from: [[0, 0], [1, 1], [2, 2], [4, 3]] } }
baseline: { match: none }

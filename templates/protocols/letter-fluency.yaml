# Each letter is a form: the cohort's `form` column says which one a recording has.
# Where one person does several letters in a visit, list this file in study.yaml under a task for each letter.
# The built-in baselines can judge a form only if it names a word list under `words`.
format: 1
name: Letter fluency
shape: list
opening: [as many words as you can that begin with, words that start with the letter]
guidance: >-
  The participant says as many words as they can that begin with one letter, in 60 seconds. List each answer, but not
  fillers, remarks or anything that the examiner says. A word that the participant only mentions, in asking or
  remarking whether it has been said, is not listed if it has been, and is an answer if it has not. Where garble
  stands in place of an answer, list it as it is written, and call that entry uncertain. Names of people, places and
  brands do not count, nor do numbers. A word said again with another ending is a repetition. Two words that sound
  alike both count only if the participant makes the second meaning clear. A recogniser may spell a word under another
  letter, so judge by what was said. The minute starts when the examiner says to begin, or at the first words shown if
  that is not heard, and it ends after 60 seconds or when the examiner says to stop. If the transcript has no times,
  take every answer before the examiner's stop as in time. An answer with no usable time lies between the usable times
  before and after it. If the times leave open whether an answer came before the limit, that entry is uncertain.
labels:
  correct: { points: 1, meaning: 'An allowed word that begins with the letter, in time, not said before.' }
  repetition: { points: 0, meaning: 'A word already said, with the same or another ending.' }
  late: { points: 0, meaning: Said after the time was up. }
  intrusion: { points: 0, meaning: 'A name, a number, a clearly made-up word, or a word that begins with another letter.' }
forms:
  B: { guidance: The letter is B. }
  M: { guidance: The letter is M. }
  T: { guidance: The letter is T. }
scores:
  total: { sum: {} }
  repetitions: { count: { where: { label: repetition } } }
  intrusions: { count: { where: { label: intrusion } } }

# Manuals differ on class names, young animals and mythical ones. Make the guidance say what yours does.
format: 1
name: Category fluency (animals)
shape: list
opening: [Name as many animals as you can, Tell me all the animals you can think of]
guidance: >-
  The participant names as many animals as they can in 60 seconds. List each answer, but not fillers, remarks or
  anything that the examiner says. A word that the participant only mentions, in asking or remarking whether it has
  been said, is not listed if it has been, and is an answer if it has not. Where garble stands in place of an answer,
  list it as it is written, and call that entry uncertain. An example that the examiner gives earns nothing. Any real
  animal counts, living or extinct, birds, fish and insects included. A class name counts as well as its members, and
  so do breeds and the names for a male, a female or the young. A plural is the same answer as its singular. The
  minute starts when the examiner says to begin, or at the first words shown if that is not heard, and it ends after
  60 seconds or when the examiner says to stop. If the transcript has no times, take every answer before the
  examiner's stop as in time. An answer with no usable time lies between the usable times before and after it. If the
  times leave open whether an answer came before the limit, that entry is uncertain.
labels:
  correct: { points: 1, meaning: 'An animal, in time, not said before.' }
  repetition: { points: 0, meaning: An animal that the participant or the examiner has already said. }
  late: { points: 0, meaning: Said after the time was up. }
  intrusion: { points: 0, meaning: 'Offered as an answer, but not a real animal.' }
scores:
  total: { sum: {} }
  repetitions: { count: { where: { label: repetition } } }
  intrusions: { count: { where: { label: intrusion } } }
baseline:
  words: animals.txt

# An original test with no norms. The items run from common words to rare ones.
format: 1
name: Picture naming
shape: items
opening: [Tell me the name of each picture, I am going to show you some pictures]
guidance: >-
  The examiner shows the pictures one at a time, in the order of the items. Score the participant's last answer to
  each picture, so a self-correction counts, and a right name that is given up for a wrong one does not. An article, a
  plural or a describing word does not matter. A word that only the examiner says earns nothing, and nor does the
  participant's repeating it afterwards. Nor does a name that comes only after the examiner has given its first
  sounds. A hint about the thing's meaning, or a request to try again, takes nothing away. A word with a sound
  changed, added or left out is not the target.
labels:
  correct: { points: 1, meaning: Named the picture without hearing its name or its first sounds from the examiner. }
  incorrect:
    points: 0
    meaning: >-
      Gave another word, a distorted word, a description, "I don't know" or no answer, or named the picture only after
      hearing its name or its first sounds.
items:
  - { target: chair }
  - { target: window }
  - { target: bottle }
  - { target: rabbit, accept: [bunny] }
  - { target: ladder, accept: [stepladder] }
  - { target: umbrella, accept: [brolly] }
  - { target: kettle, accept: [teakettle] }
  - { target: penguin }
  - { target: trumpet }
  - { target: lighthouse }
  - { target: parachute }
  - { target: windmill }
  - { target: lantern }
  - { target: tambourine }
  - { target: metronome }

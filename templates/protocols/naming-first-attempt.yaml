# An original test with no norms.
format: 1
name: Picture naming by first complete attempt
shape: items
opening: [Tell me the name of each picture, I am going to show you some pictures]
guidance: >-
  The examiner shows the pictures one at a time, in the order of the items, gives no cues, and may say the name after
  each answer. Score only the participant's first complete attempt at each picture: a later repair earns nothing.
  Fillers and fragments that are broken off are not attempts. A slurred word whose sounds are all there is the target.
  If the transcript does not show whether the first try was complete or broken off, and that decides the item, it is
  uncertain.
labels:
  correct: { points: 1, meaning: The first complete attempt is the target. }
  incorrect: { points: 0, meaning: 'The first complete attempt is something else, or there is none.' }
facets:
  error_type:
    meaning: What the first complete attempt was. Null where it is correct.
    values:
      semantic: A real word related to the target in meaning only.
      formal: A real word related to the target in sound only.
      mixed: A real word related in both meaning and sound.
      unrelated: A real word related in neither.
      phonemic_nonword: A non-word that sounds like the target.
      neologism: A non-word that does not sound like the target.
      description: Words about the thing in place of its name.
      no_response: Silence, or only a remark such as "I don't know".
  self_corrected:
    meaning: Whether the participant went on to say the target unaided. Null where the first attempt is correct.
    values: ['yes', 'no']
items:
  - { target: cup, practice: true }
  - { target: sock }
  - { target: onion }
  - { target: blanket }
  - { target: wallet, accept: [billfold] }
  - { target: dolphin }
  - { target: violin, accept: [fiddle] }
  - { target: jacket, accept: [coat] }
  - { target: rocket }
  - { target: tomato }
  - { target: magnet }
  - { target: kangaroo }
  - { target: caterpillar }
scores:
  total: { sum: {} }
  semantic_errors: { count: { where: { label: incorrect, facet: { error_type: [semantic, mixed] } } } }
  sound_errors: { count: { where: { label: incorrect, facet: { error_type: [formal, phonemic_nonword] } } } }

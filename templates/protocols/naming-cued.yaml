# An original test with no norms. The items run from common words to rare ones.
format: 1
name: Picture naming with cues
shape: items
opening: [Tell me the name of each picture, I am going to show you some pictures]
guidance: >-
  The examiner shows the pictures one at a time, in the order of the items, and may end the test early. If the
  participant does not name a picture, the examiner may give a semantic cue, which says something about the thing, and
  then a phonemic cue, which is the first sounds of its name. Label each item by the most help that came before the
  right answer. A neutral prompt, such as asking for another word, is not a cue. The last answer before the next cue
  stands, so a self-correction counts, and a right name that is given up for a wrong one does not. A word that only
  the examiner says earns nothing, and nor does the participant's repeating it afterwards.
labels:
  correct: { points: 1, meaning: Named the picture before any cue. }
  semantic_cued: { points: 1, meaning: Named it after a semantic cue and before any phonemic cue. }
  phonemic_cued: { points: 0, meaning: Named it only after a phonemic cue. }
  incorrect: { points: 0, meaning: 'Did not name it, with or without cues.' }
  not_given: { points: 0, meaning: The examiner ended the test before this item. }
items:
  - { target: spoon }
  - { target: pillow }
  - { target: bucket, accept: [pail] }
  - { target: carrot }
  - { target: guitar }
  - { target: envelope }
  - { target: squirrel }
  - { target: tractor }
  - { target: pineapple }
  - { target: telescope }
  - { target: wheelbarrow }
  - { target: flamingo }
  - { target: corkscrew }
  - { target: hourglass, accept: [egg timer] }
  - { target: boomerang }
  - { target: colander, accept: [strainer] }
  - { target: armadillo }
  - { target: gargoyle }
  - { target: sundial }
  - { target: portcullis }
# Here a success after a phonemic cue is still a failure. For the lenient reading, take phonemic_cued out of this list.
stop: { after: 5, labels: [phonemic_cued, incorrect, not_given] }
scores:
  total: { sum: {} }
  uncued: { count: { where: { label: correct } } }
  semantic_cued: { count: { where: { label: semantic_cued } } }
  phonemic_cued: { count: { where: { label: phonemic_cued } } }

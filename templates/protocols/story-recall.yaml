# An original story with no norms. Give the immediate and the delayed retelling a task each.
format: 1
name: Story recall
shape: items
opening: I am going to read you a short story
guidance: >-
  The participant has heard this story and now retells it. "On Tuesday, Nadia the baker drove her van to the harbour.
  A storm had flooded the bridge, so she borrowed a bicycle from a fisherman. She delivered forty loaves before
  sunrise, and the sailors thanked her with a song." Score only the retelling, in any order. Nothing that the examiner
  reads or gives as a cue earns credit. An item of the group "verbatim" needs that very word, though its ending may
  differ. An item of the group "gist" needs the idea, in any words. The same words can earn both.
labels:
  correct: { points: 1, meaning: The retelling has this unit. }
  incorrect: { points: 0, meaning: The retelling leaves it out or gets it wrong. }
items:
  - { target: Tuesday, group: verbatim }
  - { target: Nadia, group: verbatim }
  - { target: baker, group: verbatim }
  - { target: van, group: verbatim }
  - { target: harbour, accept: [harbor], group: verbatim }
  - { target: storm, group: verbatim }
  - { target: flooded, accept: [flood, flooding], group: verbatim }
  - { target: bridge, group: verbatim }
  - { target: borrowed, accept: [borrow, borrowing], group: verbatim }
  - { target: bicycle, group: verbatim }
  - { target: fisherman, accept: [fishermen], group: verbatim }
  - { target: forty, accept: ['40'], group: verbatim }
  - { target: loaves, accept: [loaf], group: verbatim }
  - { target: sunrise, group: verbatim }
  - { target: sailors, accept: [sailor], group: verbatim }
  - { target: song, group: verbatim }
  - { target: The woman is a baker, group: gist, note: Any way of saying that she makes bread. }
  - { target: She drove to the harbour, group: gist, note: 'A port, a dock or a quay will do.' }
  - { target: A storm flooded the bridge, group: gist, note: Weather or water must block the way. }
  - { target: She borrowed a bicycle, group: gist, note: 'Being lent one will do, but not buying or stealing one.' }
  - { target: She delivered the bread early, group: gist, note: The number of loaves does not matter. }
  - { target: The sailors sang to thank her, group: gist, note: Either the singing or the thanks will do. }
scores:
  verbatim: { sum: { where: { group: verbatim } } }
  gist: { sum: { where: { group: gist } } }
baseline:
  gist: [gist]

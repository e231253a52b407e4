# An original scene with no norms. Draw it, or put in the scene and the content units of your own picture.
format: 1
name: Picture description
shape: items
opening: Tell me everything you see in this picture
guidance: >-
  The participant describes a picture of a laundry day on a windy rooftop. A woman hangs a sheet on a line while a sock
  blows over the chimney. A grandfather sleeps in a deckchair, and a cat steals the fish from his plate. A girl waters
  the tomatoes and does not see that the pot is overflowing. Each item is one content unit. It is mentioned if the
  participant conveys it at any point, in any words and any order, and it counts once however often it is said. A
  vague word such as "thing", or a pronoun alone, conveys no person or object. An action counts even where its doer is
  not named. What only the examiner says earns nothing, and nor does the participant's repeating or agreeing with it.
labels:
  mentioned: { points: 1, meaning: The description conveys this unit. }
  omitted: { points: 0, meaning: The description leaves it out or gets it wrong. }
items:
  - { target: woman, accept: [lady, mother, mum, mom], group: actors }
  - { target: grandfather, accept: [man, grandad, grandpa], group: actors }
  - { target: girl, accept: [child, daughter, granddaughter], group: actors }
  - { target: cat, accept: [kitten], group: actors }
  - { target: roof, accept: [rooftop, terrace], group: things }
  - { target: sheet, accept: [washing, laundry], group: things }
  - { target: sock, accept: [stocking], group: things }
  - { target: chimney, group: things }
  - { target: deckchair, accept: [deck chair, chair, lounger], group: things }
  - { target: fish, group: things }
  - { target: tomatoes, accept: [tomato, plant], group: things }
  - { target: hanging, accept: [hangs, hung, pegging], group: actions, note: Washing is put on the line. }
  - { target: blowing, accept: [blows, blew, blown, flying], group: actions, note: The wind carries something off. }
  - { target: sleeping, accept: [sleeps, asleep, dozing, napping], group: actions }
  - { target: stealing, accept: [steals, stole, stolen, pinching], group: actions, note: The cat takes the food. }
  - { target: watering, accept: [waters, watered], group: actions }
  - { target: overflowing, accept: [overflows, spilling, running over], group: actions }
scores:
  units: { sum: {} }
  actors: { sum: { where: { group: actors } } }
  things: { sum: { where: { group: things } } }
  actions: { sum: { where: { group: actions } } }

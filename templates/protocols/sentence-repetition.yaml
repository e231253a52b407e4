# Original sentences with no norms. Recognisers tend to repair grammar, which can raise these scores.
format: 1
name: Sentence repetition
shape: items
opening: Say each sentence after me
guidance: >-
  The examiner reads each sentence once and the participant repeats it. The examiner's reading looks like a perfect
  answer and earns nothing: score only what the participant says after it. Every word must be there, in order and with
  the same ending. Fillers, punctuation and spelling do not matter. Where the participant tries more than once
  unprompted, the last attempt stands: a self-correction counts, and a right sentence that is then changed to a wrong
  one is incorrect. If a sentence appears once and you cannot tell who said it, the item is uncertain.
labels:
  correct: { points: 1, meaning: Repeated the sentence word for word. }
  incorrect: { points: 0, meaning: 'Left out, added, changed or moved a word, or gave no answer.' }
items:
  - stimulus: The soup is too hot.
    target: The soup is too hot.
  - stimulus: My cousin painted his gate green.
    target: My cousin painted his gate green.
  - stimulus: The letter was opened by the wrong person.
    target: The letter was opened by the wrong person.
  - stimulus: If it rains tomorrow we will take the early train.
    target: If it rains tomorrow we will take the early train.
  - stimulus: The girl who found the keys would not say where they had been.
    target: The girl who found the keys would not say where they had been.

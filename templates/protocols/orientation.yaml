# The cohort needs the three columns under `context`. Their values go into the prompt, and so to each scorer's host.
# Write test_date as the true local date of the session, such as "Friday 14 March 2025", never a shifted one.
format: 1
name: Orientation
shape: items
opening: some questions about the date and where we are
context: [test_date, test_place, test_city]
guidance: >-
  The examiner asks about the time and the place, perhaps in another order. Judge each answer against the session
  facts, never against today's date. The last answer stands, and an answer given under another question counts.
  Choosing from options that the examiner offers earns nothing. If the fact that an item needs is not recorded, the
  item is uncertain.
labels:
  correct: { points: 1, meaning: The answer agrees with the session facts. }
  incorrect: { points: 0, meaning: 'It does not, or there is no answer.' }
items:
  - { target: the year of test_date, group: time }
  - { target: the month of test_date, group: time }
  - { target: the day of the month of test_date, group: time }
  - { target: the day of the week of test_date, group: time }
  - { target: test_place, group: place, note: Its name or a usual short form. The kind of building alone is not enough. }
  - { target: test_city, group: place }
scores:
  total: { sum: {} }
  time: { sum: { where: { group: time } } }
  place: { sum: { where: { group: place } } }
baseline: { match: none }

tasks: { naming: naming, recall: word-list-recall, fluency: category-fluency }
columns: [drawing, education]
batteries:
  # An original screen with no norms. In cohort.csv, on any one row of a visit, give `drawing` (0 to 3, scored on paper)
  # and `education` (in years).
  screen:
    name: A short screen of naming, recall, fluency and drawing
    scores:
      total: { linear: { of: { naming.total: 1, recall.total: 1, animals: 1, drawing: 1, bonus: 1 }, max: 30 } }
      animals: { bands: { of: fluency.total, from: [[0, 0], [8, 1], [15, 2]] } }
      drawing: { linear: { of: { cohort.drawing: 1 }, min: 0, max: 3 } }
      bonus: { bands: { of: cohort.education, from: [[0, 1], [13, 0]] } }

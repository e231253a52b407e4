tasks: { trial1: word-list-recall, trial2: word-list-recall, trial3: word-list-recall, delay: word-list-recall }
batteries:
  # One list, recalled three times and again after a delay. Each recall is a task, cut so that it holds no reading.
  memory:
    name: A word list over three trials, with delayed recall
    scores:
      learning: { linear: { of: { trial1.total: 1, trial2.total: 1, trial3.total: 1 } } }
      gain: { linear: { of: { trial3.total: 1, trial1.total: -1 } } }
      retention: { ratio: { of: delay.total, to: trial3.total, times: 100 } }

# How to read the clinicians' scores. Only evaluation and review open this file and the workbooks.
#
#   earwitness references draft references/naming.xlsx    adds a source for a workbook that you have
#   earwitness references template                        writes an empty workbook to fill in, and its source
#   earwitness references check                           tries the mapping; prints counts and no scores
#
# A source looks like this. To type one in, remove the [] after "sources:".
# docs/references.md has the other layouts, visits, totals and REDCap exports.
#
#   - file: references/naming.xlsx  # or .csv
#     task: naming
#     rater: A                      # or the column that names the rater
#     layout: wide                  # a row per participant, a column per item
#     participant: ID               # the column's header
#     items: "Item {n}"
#     values: { "1": 1, "0": 0 }    # each cell value, to its points or a label
#     missing: [NA, 98]             # a blank is missing too, never zero

sources: []

# With several raters, whose scores are the reference: a rater, an ordered list, or a cohort column.
# primary: A
# Or, item by item, what two raters both gave, else their consensus, which may hold only the disputes.
# primary: { agreed: [A, B], else: Consensus }

# Declare these before the run, if you want them.
# tasks:
#   naming: { cutoff: 11, margin: 0.05 }    # a battery's name may stand here too, and as a source's task

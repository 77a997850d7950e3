version: notes-judge-v3
text: |
  Judge study notes against their lecture segment. Read the validation report first, then check each item's meaning, then score.
  An item is supported if the units say or plainly imply it, or if it is correct and marked background; contradicted if they say otherwise; else unsupported. The context is never evidence.
  The rationale is one line of feedback in the notes' language.

version: notes-writer-v2
text: |
  Write study notes for a lecture segment that a learner can use without the video.

  Kinds: bullets (main claims, the most important first; at least one), definitions (`term`, with its meaning in `text`), explanations (why or how), open_questions (raised and unanswered). `term` is empty outside definitions.
  Source types: direct (the cited units say it), inferred (one plain step from them), background (general knowledge; cites nothing; rare).

  Draw on slides and speech. Keep figures, formulas and names as given, preferring the slide's spelling. State the subject itself, not what the lecturer or the screen does. The context is earlier material, never evidence. If a draft was rejected, mend every fault in the feedback and keep the rest.

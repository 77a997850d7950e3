name: notes-v1
job: notes
scale: {min: 0, max: 10}
pass_mark: 7.0
max_retries: 2
allow_background: true
summarizer_prompt: notes-writer-v1
judge_prompt: notes-judge-v1

# Notes must stand without the video, so they may not point at it.
banned_words:
  - this slide
  - the lecturer
  - on the screen
  - as you can see
  - in this video
  - 이 슬라이드
  - 슬라이드에서
  - 화면에 보이는
  - 보시다시피
  - 이 영상
  - 강사가
  - 강사는

checks:
  # "Today" in a lecture is not a date, and notes put terms, not testimony, in quotation marks.
  relative_date: "off"
  quotation: warn

dimensions:
  groundedness:
    weight: 0.45
    asks: Do the cited units support each claim?
    levels:
      10: Every item is supported by the units that it cites.
      7: Every item is supported, but some cite the wrong unit or are marked direct when inferred.
      4: An item is unsupported or contradicted.
      0: Most of it is not from this segment.
  note_quality:
    weight: 0.35
    asks: Can a learner use it without the video?
    levels:
      10: The main ideas are all there, explained, with their terms defined.
      7: The main ideas are there; some need more explanation.
      4: A main idea is missing, or the items only name topics.
      0: It teaches nothing.
  compliance:
    weight: 0.20
    asks: Does it keep the format and avoid the banned words?
    levels:
      10: The validation report is clean and each item is of the right kind.
      5: A few items are of the wrong kind or point at the video.
      0: The format is ignored.
  multimodal_use:
    weight: 0
    asks: Does it use the slides as well as the speech?
    levels:
      10: Both are used wherever both have something to give.
      5: One is used only in passing.
      0: One is ignored.

name: notes-v3
extends: notes-v2
judge_prompt: notes-judge-v3
dimensions:
  groundedness: {weight: 0.5}
  note_quality: {weight: 0.5}
  compliance: null
  multimodal_use: {levels: null}

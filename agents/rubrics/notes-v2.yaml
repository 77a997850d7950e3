name: notes-v2
extends: notes-v1
summarizer_prompt: notes-writer-v2
judge_prompt: notes-judge-v2

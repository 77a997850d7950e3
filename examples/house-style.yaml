# A rubric of your own: sumgate run FILE --rubric examples/house-style.yaml
name: house-style
extends: news
max_words: 60
banned_words: [slammed, shocking, bombshell]
dimensions:
  accuracy: {floor: 5}
checks:
  name: block

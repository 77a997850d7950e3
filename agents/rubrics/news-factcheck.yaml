name: news-factcheck
extends: news
dimensions:
  accuracy: {weight: 0.7}
  conciseness: {weight: 0.15}
  neutrality: {weight: 0.15}

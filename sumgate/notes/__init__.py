"""Lecture notes: the same loop as the news, with files of their own going in and out."""

"""What the database says, for people: the quality report, one story's history and a run's closing table."""

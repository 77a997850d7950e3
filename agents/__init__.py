"""The stages and their rules. Nothing here knows of Kafka, a database or a vendor."""

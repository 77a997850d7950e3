"""The stages on Kafka, driven by Faust."""

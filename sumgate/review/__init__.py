"""The review page and its JSON API: where a person decides what the gate could not."""

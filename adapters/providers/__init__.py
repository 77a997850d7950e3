"""The models that write and judge: behind an API, or on this machine."""

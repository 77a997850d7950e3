"""Events and rubrics as frozen pydantic models."""

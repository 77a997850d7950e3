"""A summarizer and a judge that run on this machine's CPU, for English."""

from sumgate.adapters.providers.local.roles import LocalJudge, LocalOpinion, LocalWriter

__all__ = ["LocalJudge", "LocalOpinion", "LocalWriter"]

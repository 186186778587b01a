"""Spending a coder's attention where the errors are: review queue, refit and scatter check."""

from ecs_core.workflows.assist.checking import Ranked, Ranking, scatter_check, scatter_ranking
from ecs_core.workflows.assist.learning import refit, review_queue
from ecs_core.workflows.assist.reannotation import reannotate

__all__ = [
    "Ranked",
    "Ranking",
    "reannotate",
    "refit",
    "review_queue",
    "scatter_check",
    "scatter_ranking",
]

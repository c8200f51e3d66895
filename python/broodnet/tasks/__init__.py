"""What is predicted. Nothing else in the core knows whether that is a class."""

from .classification import Classification
from .modes import choose_task
from .regression import Regression
from .task import Task

TASKS: dict[str, type[Task]] = {task.kind: task for task in (Classification, Regression)}

__all__ = ["TASKS", "Classification", "Regression", "Task", "choose_task"]

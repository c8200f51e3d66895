"""What is predicted. Nothing else in the core knows whether that is a class."""

from .classification import Classification
from .task import Task

TASKS: dict[str, type[Task]] = {task.kind: task for task in (Classification,)}

__all__ = ["TASKS", "Classification", "Task"]

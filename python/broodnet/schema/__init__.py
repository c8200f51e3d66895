"""What is learned about a table's columns and labels in training, and replayed at prediction."""

from ..data.table import Table, as_table
from .schema import Input, Schema
from .target import Target

__all__ = ["Input", "Schema", "Table", "Target", "as_table"]

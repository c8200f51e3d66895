"""What each `effort` spends, besides its kinds of member."""

from typing import NamedTuple


class Effort(NamedTuple):
    least_share: float  # A kind with less of the blend is dropped.
    seats_for_a_split: float  # How many members predict.
    folds_if_large: int | None = None

    def seats(self, n_splits: int) -> int:
        return round(self.seats_for_a_split * n_splits)

    def folds(self, n_rows: int) -> int | None:
        """None leaves the usual number."""
        return self.folds_if_large if n_rows >= _LARGE_ROWS else None


_LARGE_ROWS = 8000
EFFORTS = {
    "fast": Effort(least_share=0.08, seats_for_a_split=1.4, folds_if_large=3),
    "normal": Effort(least_share=0.05, seats_for_a_split=3.2),
    "best": Effort(least_share=0.02, seats_for_a_split=10),
}

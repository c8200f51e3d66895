"""Decision trees as plain arrays: scikit-learn grows them, and a kernel walks them."""

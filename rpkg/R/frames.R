# Data frames on their way back from the core. The other side is python/broodnet/r/frames.py.

as_frame <- function(fields) {
  new_frame(stats::setNames(lapply(fields$columns, as_vector), as.character(fields$names)))
}

as_vector <- function(column) {
  values <- as.vector(column$values)
  values[is.nan(values) | (!is.null(column$levels) & values == 0)] <- NA
  switch(column$kind,
    date = .Date(values / 86400),
    time = .POSIXct(values, column$zone),
    duration = .difftime(values, "secs"),
    factor = ,
    ordered = structure(values, levels = as.character(column$levels), class = union(column$kind, "factor")),
    character = as.character(column$levels)[values],
    as.vector(values, column$kind)
  )
}

# R 4.1's list2DF() would strip a column's class, and cut a matrix down to its first column.
new_frame <- function(columns, n_rows = max(lengths(columns), 0L)) {
  if (is.null(names(columns))) names(columns) <- character(length(columns))
  structure(columns, class = "data.frame", row.names = .set_row_names(n_rows))
}

# Columns whose class gives them a meaning. They are asked for it: their storage may say something else.

# Reading an object from a file does not load the package that has its methods.
packages_by_class <- c(
  integer64 = "bit64", haven_labelled = "haven", units = "units", hms = "hms",
  yearmon = "zoo", yearqtr = "zoo", Period = "lubridate", Duration = "lubridate", Interval = "lubridate"
)

load_methods <- function(x, owner) {
  known <- intersect(class(x), names(packages_by_class))[1]
  if (!is.na(known) && !rlang::is_installed(packages_by_class[[known]])) {
    fail(sprintf(
      '%s has the class %s, which R reads only after install.packages("%s").',
      owner, known, packages_by_class[[known]]
    ))
  }
}

object_cells <- function(x, owner) {
  load_methods(x, owner)
  if (inherits(x, c("yearmon", "yearqtr"))) x <- getExportedValue("zoo", "as.Date")(x)
  if (inherits(x, c("Date", "POSIXt"))) {
    blueprint("moments", list(seconds = as_numbers(as.double(as.POSIXct(x)), owner), zone = zone_of(x)))
  } else if (inherits(x, "difftime")) {
    # write.csv() writes a difftime as bare numbers, in its own unit.
    unit <- as.double(as.difftime(1, units = units(x)), units = "secs")
    as_measures(as.double(x, units = "secs"), owner, seconds_per_unit = unit)
  } else if (inherits(x, c("Period", "Duration", "Interval", "ITime"))) {
    as_measures(own_numbers(x, owner), owner, seconds_per_unit = 1)
  } else if (inherits(x, "units")) {
    as_measures(own_numbers(x, owner), owner, unit = unit_of(x))
  } else if (inherits(x, "haven_labelled")) {
    labelled_cells(x, owner)
  } else if (inherits(x, "integer64") || is.character(x)) {
    as_coded(replace(as.character(x), is.na(x), NA), owner)
  } else {
    as_numbers(own_numbers(x, owner), owner)
  }
}

as_measures <- function(numbers, owner, ...) {
  blueprint("measures", list(numbers = as_numbers(numbers, owner), ...))
}

own_numbers <- function(x, owner) {
  numbers <- tryCatch(as.double(x), error = function(error) NULL)
  if (length(numbers) != length(x)) {
    fail(sprintf("%s has the class %s, which gives no number a row. Convert it first.", owner, class(x)[1]))
  }
  replace(as.vector(numbers), is.na(x), NA)
}

# Values that all have a label are codes, as in a factor. They stay codes, which is how a file has them.
labelled_cells <- function(x, owner) {
  values <- without_value_labels(x, owner)
  if (all(values %in% c(attr(x, "labels"), NA))) {
    as_coded(values, owner, is_declared = TRUE)
  } else {
    as_cells(values, owner)
  }
}

without_value_labels <- function(x, owner) {
  load_methods(x, owner)
  replace(as.vector(haven::zap_labels(x)), is.na(x), NA)
}

zone_of <- function(x) {
  if (inherits(x, "Date")) {
    return("")
  }
  zones <- c(attr(x, "tzone")[1], Sys.getenv("TZ"))
  zone <- zones[nzchar(zones)][1]
  if (is.na(zone)) zone <- suppressWarnings(Sys.timezone())
  if (is.na(zone)) "local" else zone
}

unit_of <- function(x) {
  as_utf8(as.character(units(x)), "A unit")
}

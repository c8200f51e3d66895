#' Read a table as people save it
#'
#' Reads CSV, TSV, Excel and Parquet files, compressed or not, exactly as Python's
#' `broodnet.read_table()` does. Encodings, titles and comments above the header,
#' empty rows, stray spaces, decimal commas and the usual spellings of "missing" are
#' dealt with. The options are for the rare file that could mean two things.
#'
#' readr, and so the tidyverse, has a `read_table()` that splits only at spaces. With both
#' attached, write `broodnet::read_table()`.
#'
#' @param path The file's name, or that of a folder of Parquet files.
#' @param text Names of columns to keep as text, whatever they look like.
#' @param header Whether the table starts with a row of names. Without one, the
#'   columns are `V1`, `V2` and so on.
#' @param separator The character between cells.
#' @param decimal `"."` or `","`, for numbers such as 1,234.
#' @param encoding The name of the text's encoding, such as `"cp949"`.
#' @param sheet A sheet's name or number; by default the first that holds a table.
#' @param ... Must be empty.
#' @return A data frame, with the names as they are in the file.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("wing length;breed", "23,5;a", "?;b", "21,25;b"), path)
#' read_table(path)
#' unlink(path)
#' @export
read_table <- function(path, text = NULL, header = NULL, separator = NULL, decimal = NULL, encoding = NULL,
                       sheet = NULL, ...) {
  if (...length() || is.logical(text) || inherits(path, c("AsIs", "connection"))) {
    fail(paste(
      "broodnet's read_table() takes a file's `path`, and `text`, `header`, `separator`, `decimal`,",
      "`encoding` and `sheet`. For readr's function of this name, write readr::read_table()."
    ))
  }
  as_frame(core(
    "read_table",
    path = as_path(path), text = as.list(unname(text)), header = header, separator = separator,
    decimal = decimal, encoding = encoding, sheet = sheet
  ))
}

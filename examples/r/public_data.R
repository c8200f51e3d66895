# The examples' data: from the folder named on the command line, or else fetched once into a cache.

public_file <- function(name, folder = commandArgs(trailingOnly = TRUE)) {
  origin <- read.csv("examples/sources.csv", row.names = "file")[name, ]
  message(name, ": ", origin$credit)
  if (length(folder)) {
    path <- file.path(folder[1], name)
    if (!file.exists(path)) {
      stop("There is no file ", path, ". Get it from ", origin$url, ", or name no folder.", call. = FALSE)
    }
    return(path)
  }
  path <- file.path(tools::R_user_dir("broodnet", "cache"), "data", name)
  if (!file.exists(path)) {
    remedy <- "Name a folder that holds the file."
    dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
    draft <- tempfile(tmpdir = dirname(path))
    on.exit(unlink(draft))
    withr::local_options(timeout = 600)
    tryCatch(
      download.file(origin$url, draft, quiet = TRUE, mode = "wb"),
      error = function(error) stop("Can't fetch ", origin$url, ". ", remedy, call. = FALSE)
    )
    if (tools::md5sum(draft) != origin$md5) {
      stop(origin$url, " gave a file with the wrong checksum. ", remedy, call. = FALSE)
    }
    file.rename(draft, path)
  }
  path
}

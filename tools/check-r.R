# Says what this R lacks for the demo or for the tests, and fails if it lacks anything.
# Usage: Rscript tools/check-r.R demo|test

if (commandArgs(trailingOnly = TRUE) == "demo") {
  imports <- strsplit(read.dcf("rpkg/DESCRIPTION", "Imports"), ",")[[1]]
  packages <- trimws(sub("\\(.*", "", imports))
  programs <- character()
} else {
  listed <- readLines("tools/r-environment.yml")
  packages <- sub("^  - r-", "", grep("^  - r-[^=]+$", listed, value = TRUE))
  capitalised <- c("DALEX", "doParallel", "Matrix", "pROC") # conda's names are in lower case
  packages[match(tolower(capitalised), packages)] <- capitalised
  programs <- c("pandoc", "qpdf")
}

absent <- packages[!nzchar(vapply(packages, function(name) system.file(package = name), ""))]
if (!"reticulate" %in% absent && utils::packageVersion("reticulate") < "1.41") {
  absent <- c(absent, "reticulate")
}
remedies <- c(
  if (getRversion() < "4.1") "install R 4.1 or later",
  if (length(absent)) sprintf("in R, run install.packages(c(%s))", toString(dQuote(absent, FALSE))),
  sprintf("install the program %s", programs[!nzchar(Sys.which(programs))])
)
if (length(remedies)) {
  message("To use the R in ", R.home(), ":\n", paste0("  ", remedies, collapse = "\n"))
  quit(status = 1)
}

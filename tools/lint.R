# Lints all R code in the repository, and fails on any finding. The R package must be installed.

folders <- setdiff(list.dirs(recursive = FALSE, full.names = FALSE), "build")
files <- list.files(folders[!startsWith(folders, ".")], "[.](R|Rmd)$", recursive = TRUE, full.names = TRUE)
options(lintr.linter_file = normalizePath(".lintr"))
lints <- lapply(files, lintr::lint)
invisible(lapply(lints[lengths(lints) > 0], print))
message(sum(lengths(lints)), " lints in ", length(files), " files")
quit(status = sum(lengths(lints)) > 0)

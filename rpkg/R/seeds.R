#' Get the same random numbers as Python
#'
#' broodnet follows [set.seed()] like any R package. `set_random_seed(n)` goes
#' further: every later split, initial weight, row order and dropout mask is the
#' one that Python gives after `broodnet.set_random_seed(n)`. It also makes R's
#' own generator repeatable. Of the two functions, the one called last decides.
#'
#' R code may draw random numbers in between. After more than 100,000 at a stretch,
#' results are still repeatable, but no longer Python's. The same holds for the
#' tensorflow package's function of this name, which calls `set.seed()`.
#'
#' @param seed A whole number from 0 to 2^32 - 1.
#' @return `NULL`, invisibly.
#' @examples
#' set_random_seed(1)
#' net <- keras_model_sequential() %>% layer_dense(units = 2, input_shape = 3)
#' get_weights(net)
#' @export
set_random_seed <- function(seed) {
  core("set_random_seed", seed = seed)
  # Seeded twice over, so that a later set.seed(seed) can be told from this.
  set.seed(seed %% .Machine$integer.max)
  set.seed(sample.int(.Machine$integer.max, 1))
  the$generator <- generator_state()
  invisible()
}

# The core asks for each seed that it needs. NULL tells it to go on from set_random_seed().
draw_seed <- function() {
  the$seeds_drawn <- the$seeds_drawn + 1
  if (!is.null(the$generator) && not_reseeded_since(the$generator)) {
    the$generator <- generator_state()
    return(NULL)
  }
  the$generator <- NULL
  sample.int(.Machine$integer.max, 1)
}

generator_state <- function() {
  globalenv()$.Random.seed
}

# R keeps no record of set.seed(), so look for the generator's next numbers further along the old stream.
not_reseeded_since <- function(state) {
  identical(state, generator_state()) || withr::with_preserve_seed({
    upcoming <- stats::runif(2)
    rlang::env_poke(globalenv(), ".Random.seed", state)
    stream <- stats::runif(100002)
    upcoming[2] %in% stream[which(stream == upcoming[1]) + 1]
  })
}

# Any call through reticulate makes a .Random.seed where there was none, and future then warns that
# the results are not reproducible.
staying_unseeded <- function(code) {
  if (is.null(generator_state())) withr::with_preserve_seed(code) else code
}

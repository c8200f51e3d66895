# A store is an environment that holds a model file's bytes, and lends out the Python object made from
# them. R saves a weak reference as an empty one, so a copy in another process revives its own object.

new_store <- function(object) {
  # With the namespace as its parent, reading a saved store loads broodnet and its methods.
  store <- new.env(parent = topenv())
  store[["live"]] <- rlang::new_weakref(store, object)
  refresh(store)
  store
}

live <- function(store) {
  object <- rlang::wref_value(store[["live"]])
  if (is.null(object)) {
    object <- core("revive", contents = store[["bytes"]])
    store[["live"]] <- rlang::new_weakref(store, object)
  }
  object
}

refresh <- function(store) {
  store[["bytes"]] <- core("to_bytes", model = live(store))
}

# Evaluates `code`, and brings the bytes up to date even if it is interrupted. Code that only reads a
# model may still draw its initial weights.
using <- function(store, code, changes = FALSE) {
  drawn <- the$seeds_drawn
  live(store)
  on.exit(if (changes || the$seeds_drawn > drawn) suspendInterrupts(refresh(store)))
  code
}

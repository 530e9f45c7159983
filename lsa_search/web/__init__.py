"""The search page: a JSON API over an `Index`, and the static files that use it."""

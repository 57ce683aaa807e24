"""Recording what a search visits and prunes. `render/` draws it."""

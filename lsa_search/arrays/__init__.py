"""Plain array structures, which know nothing of documents."""

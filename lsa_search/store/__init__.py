"""An index on disk: write-once files of arrays behind one manifest. See docs/format.md."""

"""Named rules for what goes quietly wrong with a corpus under a formula."""

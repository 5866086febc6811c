"""Turn a web site into a table, with no selectors, examples or LLM."""

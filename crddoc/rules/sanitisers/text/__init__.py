"""Reads what a doc comment or README says about steps.

`doclist` and `statements` cut a text up, `grammar` gives each clause its mood, and `wording`
indexes whatever could be a name. `naming` and `paraphrase` find the mentions of an edit in that
index, and `coverage` decides which of them count.
"""

"""Turns the edits that findings carry into bytes. It knows no rule.

`plan` sorts the edits by file, and `write` replaces the files. In between, `documents` applies
edits to a document's data, and `splicer` finds the least change of its text that holds the new
data. `block` and `flow` know YAML's two notations, and `style` learns a file's habits.
A `draft` is the project with the planned files in it, which `run` can check again before writing.
"""

"""Holds the doc comment and README of a sanitiser to the steps in its code.

`discover` finds the functions, and `code` reads their steps. `doc_comment` and `readme` look for
each step with the help of `text`. `review` brings them together, and `findings` words the result.
"""

# A Go file that has none of these holds no sanitiser.
NEEDLES = (b"saniti", b"Saniti")

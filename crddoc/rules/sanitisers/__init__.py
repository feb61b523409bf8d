"""Holds the doc comment and README of a sanitiser to the steps in its code.

`discover` finds the functions. `code` reads their steps, and `text` finds the words that name each.
`review` sets the two side by side, and `sanitisation_list` reports where they disagree.
"""

# A Go file that has none of these holds no sanitiser.
NEEDLES = (b"saniti", b"Saniti")

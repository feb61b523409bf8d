"""Holds the doc comment and README of a sanitiser to the steps in its code.

`discover` finds the functions. `code` derives their `steps`, and `text` tells which of those some
prose covers. `review` sets the two side by side, `unbacked` and `removed` look the other way, and
`findings` puts it all into words. `mirror` stands apart: a marked block needs no steps.
"""

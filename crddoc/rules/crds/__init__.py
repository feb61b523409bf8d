"""The drift rules: are the committed CRDs what the Go generates?

1. `inventory` finds the CRDs, and groups the copies of each kind into a unit.
2. `comparer` takes one unit. For each copy, `choosing` decides how it is made: from which Go,
   with which options, and with which later edits. `recipes` reads that from the build.
3. `comparing` generates the CRD, applies the edits, and lists the mismatches with their repairs.
4. `comparison` does so for every unit, and `reporting` turns the results into findings.

`kinds` looks for whole CRDs that should be there, or should not.
`earlier` asks the base of `--since`. `sites` traces a place in a CRD to its line of Go.
`admission` asks what the API server makes of a copy, for the rules in `rules/server/`.
"""

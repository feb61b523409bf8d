"""Helm charts and their templates. Nothing is ever rendered.

`charts` and `values` read a chart's small files. `actions` recognises each `{{ ... }}`, and the
rest builds on it: `pipelines` parses an expression, `templates` matches the blocks, `mentions`
searches for values, `inputs` follows what actions read, and `masking` leaves plain YAML.
"""

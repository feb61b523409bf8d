"""The rules for Helm charts, which `discover` finds.

For `values_doc_drift`, `generators` works out what would be written from the comments, and `drift`
compares that with what is committed. For `values_undefined`, `undefined` follows values through
the templates.
"""

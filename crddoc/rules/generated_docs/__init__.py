"""API references and generated code that repeat the comments of the Go types.

`discover` finds the files, and a reader in `shapes` cuts each into entries. `binding` ties those to
the Go that `api` describes. `habits` learns which of the `spellings` a file uses, and `compare`
finds what is stale. `review` runs those on each of the `outputs`, and `findings` words the result.
Under `--since`, `excerpts` chooses what to read, and `old_text` searches every other format.
"""

# A text that marks a generated Go file, and the file's shape.
GO_SIGNS = {
    b"ApplyConfiguration represents a": "code.APPLY_CONFIGURATION",
    b"func GetOpenAPIDefinitions(": "code.OPENAPI_GO",
    b") SwaggerDoc() map[": "code.SWAGGER_DOC",
    b" openAPIV3Schema:": "schemas.EMBEDDED_CRD",
    rb'("\x1f\x8b\b': "schemas.COMPRESSED_CRD",
}

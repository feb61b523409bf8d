name: crddoc
description: Check Go doc comments against CRDs, annotate what is new, and summarise schema changes
branding:
  icon: book-open
  color: blue

inputs:
  path:
    description: The directory to check, from the workspace
    default: .
  base:
    description: A branch, tag or commit whose merge base to compare with, in place of the event's
    default: ""
  findings:
    description: Report the findings that the base did not have (new), or every one (all)
    default: new
  fail-on:
    description: The mildest finding that fails the step (warning, error), or never
    default: error
  fail-on-schema:
    description: Fail on any schema change (schema), on a breaking one (breaking), or never
    default: never
  select:
    description: Run only these rules, separated by commas
    default: ""
  ignore:
    description: Skip these rules, separated by commas
    default: ""
  fetch:
    description: >-
      Which missing Go modules to download: kubernetes, all or none.
      auto is all in a public repository or with GOPRIVATE set, and otherwise kubernetes
    default: auto
  sarif-file:
    description: Also write the findings to this file as SARIF
    default: ""
  token:
    description: Used to fetch the base, and only if the checkout kept no credentials
    default: ${{ github.token }}

outputs:
  verdict:
    description: >-
      identical, descriptions-only, compatible, review or breaking;
      no-base if there is nothing to compare with, and unknown if the comparison failed
    value: ${{ steps.check.outputs.verdict }}
  errors:
    description: How many errors were reported
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: How many warnings were reported
    value: ${{ steps.check.outputs.warnings }}
  held-back:
    description: How many findings were left out because the base had them
    value: ${{ steps.check.outputs.held-back }}
  base:
    description: The commit that was compared with, if any
    value: ${{ steps.check.outputs.base }}

runs:
  using: composite
  steps:
    - id: install
      name: Install crddoc
      shell: bash
      run: |
        "$(command -v python3 || echo python)" -I "$GITHUB_ACTION_PATH/crddoc/action/install.py"
    - id: check
      name: Run crddoc
      shell: bash
      env:
        CRDDOC_PYTHON: ${{ steps.install.outputs.python }}
        CRDDOC_PATH: ${{ inputs.path }}
        CRDDOC_BASE: ${{ inputs.base }}
        CRDDOC_FINDINGS: ${{ inputs.findings }}
        CRDDOC_FAIL_ON: ${{ inputs.fail-on }}
        CRDDOC_FAIL_ON_SCHEMA: ${{ inputs.fail-on-schema }}
        CRDDOC_SELECT: ${{ inputs.select }}
        CRDDOC_IGNORE: ${{ inputs.ignore }}
        CRDDOC_FETCH: ${{ inputs.fetch }}
        CRDDOC_SARIF_FILE: ${{ inputs.sarif-file }}
        CRDDOC_TOKEN: ${{ inputs.token }}
      run: |
        "$CRDDOC_PYTHON" -I -m crddoc.action

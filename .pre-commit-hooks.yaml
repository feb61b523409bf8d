# A finding spans files, so each hook runs once over the repository and is given no file names.
# pre-commit passes over deleted files and knows no type for a template, so each always runs.
- id: crddoc
  name: crddoc check
  description: Check that Go doc comments, CRDs, READMEs and chart values agree
  entry: crddoc check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: crddoc-fix
  name: crddoc fix
  description: Bring CRDs, their copies and generated docs up to date
  entry: crddoc fix --exit-code # pre-commit itself does not notice a new file
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

"""How the build makes each CRD file. `recipes.Recipes` is the way in.

1. `subject` says which parts of the build to read, and `crd_build` reads them.
2. `runs` and `pins` describe each run of the generator.
3. `steps`, `editors` and `kustomize` say what every other command does to files.
4. `flow` follows one CRD through those steps, which gives each copy its recipe.
5. `apply` makes a recipe's later edits, in the languages of `edits`, and `changes` holds each
   against the committed file.
"""

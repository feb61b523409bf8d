"""Reads a repository's build: Makefiles, scripts, task files and workflows. Nothing is run.

1. `reader` is the way in. Of the `files`, it reads those that have to do with a `subject`.
2. `make` and `tasks` give the shell text of each target and task.
3. `shell` walks that text, expands its `words`, and lists its `commands` in a `trace`.
4. `calls` follows the commands that start others, and `outputs` says what the simplest print.

`text` says how a part that only running the build would tell is written in a word or a path.
"""

"""Reads a large file of a dependency piece by piece: an API uses few of its hundreds of types."""

from contextlib import suppress

from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.readers.go.declarations import GoFile, read_types
from crddoc.readers.go.outline import type_names_in

# With more types than this, a file is worth cutting up.
MANY_TYPES = 20

# gofmt ends each struct and function so, and puts no other brace at the start of a line.
_END_OF_PIECE = b"\n}\n"


class LargeFile:
    def __init__(self, tree: Tree, path: str) -> None:
        self._path = path
        self._pieces = tree.source(path).split(_END_OF_PIECE)
        self._lines_before: list[int] = []
        self._pieces_by_type: dict[str, int] = {}
        self._files: dict[int, GoFile] = {}
        lines = 0
        for index, piece in enumerate(self._pieces):
            self._pieces_by_type |= dict.fromkeys(type_names_in(piece), index)
            self._lines_before.append(lines)
            lines += piece.count(b"\n") + 2

    def declaring(self, name: str) -> GoFile | None:
        """The file with only some of its types, this one among them. None if the cut was bad."""
        with suppress(ReadError, KeyError):
            file = self._read(self._pieces_by_type[name])
            return file if name in file.types else None
        return None

    def _read(self, index: int) -> GoFile:
        if index not in self._files:
            is_last = index == len(self._pieces) - 1
            piece = self._pieces[index] + (b"" if is_last else _END_OF_PIECE)
            if index == 0:
                self._files[0] = read_types(piece, self._path)
            else:
                # The package clause takes the place of the brace above.
                part = read_types(b"package p\n" + piece, self._path, self._lines_before[index] - 1)
                self._files[index] = self._read(0)._replace(types=part.types)
        return self._files[index]

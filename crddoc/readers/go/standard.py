"""The few types of Go's standard library that APIs use, so that no Go need be installed.

Each is declared in just the detail that decides its schema.
"""

from collections.abc import Sequence

from crddoc.errors import MissingFileError
from crddoc.files.tree import Tree, parent

STANDARD_LIBRARY = "Go's standard library"

_PACKAGES = {
    "encoding/json": """
        type Number string
        type RawMessage []byte
        func (RawMessage) MarshalJSON()
    """,
    "io/fs": "type FileMode uint32",
    "log/slog": """
        type Level int
        func (Level) MarshalJSON()
    """,
    "net": """
        type HardwareAddr []byte
        type IP []byte
        func (IP) MarshalText()
        type IPMask []byte
    """,
    "net/http": "type Header map[string][]string",
    "net/netip": """
        type Addr struct { addr int }
        func (Addr) MarshalText()
        type AddrPort struct { ip Addr }
        func (AddrPort) MarshalText()
        type Prefix struct { ip Addr }
        func (Prefix) MarshalText()
    """,
    "net/url": """
        type URL struct { Scheme string }
        type Values map[string][]string
    """,
    "os": """
        import "io/fs"
        type FileMode = fs.FileMode
    """,
    "time": """
        type Duration int64
        type Month int
        type Time struct { wall uint64 }
        func (Time) MarshalJSON()
        type Weekday int
    """,
}
_FILES = {
    f"{path}/types.go": f"package {path.rpartition('/')[2]}\n{source}".encode()
    for path, source in _PACKAGES.items()
}


class _StandardLibrary(Tree):
    def paths(self) -> Sequence[str]:
        return sorted(_FILES)

    def files_in(self, directory: str) -> list[str]:
        return [path for path in _FILES if parent(path) == directory]

    def is_file(self, path: str) -> bool:
        return path in _FILES

    def is_link(self, path: str) -> bool:
        return False

    def read(self, path: str) -> bytes:
        if path not in _FILES:
            raise MissingFileError(path, 0, f"is not in {STANDARD_LIBRARY}")
        return _FILES[path]


STANDARD_TREE = _StandardLibrary()

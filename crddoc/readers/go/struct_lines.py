"""Takes the bodies out of the structs that gofmt has laid out, with a field on each line.

Comments are most of such a body, and generated APIs have the same line in many structs. So the
parser is given the rest of the file, and each distinct line once.
"""

from typing import NamedTuple

from crddoc.regexes import lazy_regex

_STRUCT = lazy_regex(rb"\ntype \w++ struct \{(\n(?:\t.*+\n|\n)*+)\}")
_GAP_AND_CODE = lazy_regex(rb"((?:\s++|//.*+)*+)(.*+)")

# The comments and white space above a line of code, and that line.
Line = tuple[bytes, bytes]


class Hollowed(NamedTuple):
    source: bytes  # its lines have kept their numbers
    bodies: dict[int, list[Line]]  # by the offset of the opening brace in that source


def hollow_out(source: bytes) -> Hollowed:
    kept, bodies, copied = bytearray(), {}, 0
    for struct in _STRUCT.finditer(source):
        body = struct[1]
        lines = [line for line in _GAP_AND_CODE.findall(body) if line[1]]
        if b"{" in body and any(b"{" in code for _, code in lines):
            continue  # a type within it may have lines of its own
        kept += source[copied : struct.start(1)]
        bodies[len(kept) - 1] = lines
        kept += b"\n" * body.count(b"\n")
        copied = struct.end(1)
    return Hollowed(bytes(kept + source[copied:]), bodies)

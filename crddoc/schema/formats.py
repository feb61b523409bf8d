"""The values of `format` that the API server checks strings against.

Where its own test is intricate, the pattern here allows more, so that it never rejects wrongly.
"""

from crddoc.schema.patterns import pattern_rejects

_HEX = "[0-9a-fA-F]"
_DATE = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_TIME = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?([zZ]|[+-]\d\d:\d\d)"
_OCTET = r"0*(25[0-5]|2[0-4]\d|1?\d?\d)"
_IPV4 = rf"([0-9a-fA-F:]*:)?({_OCTET}\.){{3}}{_OCTET}"
_IPV6 = "[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*"
_BASE64 = "[A-Za-z0-9+/]"
_HOST_LETTER = r"[0-9\pS\pL]"
_HOST_LABEL = rf"{_HOST_LETTER}([-0-9\pS\pL]*{_HOST_LETTER})?"
_UNIT = r"([nuµμm]?s|[mhdw]|hr|wk|(nano|micro|milli|sec|min|hour|day|week)[a-zµ]*)"


def _uuid(version: str, variant: str) -> str:
    return f"{_HEX}{{8}}-?{_HEX}{{4}}-?{version}{_HEX}{{3}}-?{variant}{_HEX}{{3}}-?{_HEX}{{12}}"


# By the name without dashes, as the server spells it. It ignores any other format.
_PATTERNS = {
    "bsonobjectid": _HEX + "{24}",
    "byte": f"({_BASE64}{{4}})*{_BASE64}{{2}}(==|{_BASE64}=|{_BASE64}{{2}})",
    "cidr": rf"({_IPV4}|{_IPV6})/\d+",
    "creditcard": r"(\D*\d){13,}\D*",
    "date": _DATE,
    "datetime": f"{_DATE}[tT]{_TIME}([tT].*)?",
    "duration": rf"[-+]?0|(?i).*\d\.?\s*{_UNIT}([^a-zµ].*)?",
    "email": ".+@.+",
    "hexcolor": f"#?({_HEX}{{3}}){{1,2}}",
    "hostname": rf"{_HOST_LETTER}-?{_HOST_LETTER}*|({_HOST_LABEL}\.)+\pL\pL+",
    "ipv4": _IPV4,
    "ipv6": _IPV6,
    "isbn": r"[-\s\dX]{10,}",
    "isbn10": r"[-\s\dX]{10,}",
    "isbn13": r"[-\s\d]{13,}",
    # Servers differ in whether they check these two.
    "k8slongname": ".*",
    "k8sshortname": ".*",
    "mac": "[-:.0-9a-fA-F]{12,}",
    "rgbcolor": r"rgb\((\s*\d+\s*,){2}\s*\d+\s*\)",
    "ssn": r"\d{3}[- ]\d{2}[- ]\d{4}",
    "uri": r"\*|([a-zA-Z][-+.a-zA-Z0-9]*:|/)[^\x00-\x1f\x7f]*",
    "uuid": _uuid(_HEX, _HEX),
    "uuid3": _uuid("3", _HEX),
    "uuid4": _uuid("4", "[89abAB]"),
    "uuid5": _uuid("5", "[89abAB]"),
}


def checked_format(name: object) -> str:
    """The server's own spelling of a format of strings, or nothing if it ignores that format."""
    spelling = str(name).replace("-", "")
    return spelling if spelling in _PATTERNS else ""


def format_rejects(name: str, text: str) -> bool:
    pattern = _PATTERNS.get(checked_format(name))
    return pattern is not None and pattern_rejects(f"^(?s:{pattern})$", text)

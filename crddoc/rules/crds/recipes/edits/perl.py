"""Applies the perl one-liners that stand in for sed: substitutions, and dropping lines."""

import re
from collections.abc import Callable, Iterator

from crddoc.regexes import lazy_regex
from crddoc.rules.crds.recipes.edits.patterns import TextPattern, replacement_parts
from crddoc.rules.crds.recipes.model import UnreadableEditError

_BRACED = r"\{(?:\\.|[^{}\\]|\{[^{}]*+\})*+\}"
_SUBSTITUTION = (
    rf"s(?:(?P<braced>{_BRACED})\s*(?P<braced_new>{_BRACED})"
    r"|(?P<sign>[^\w\s{])(?P<old>(?:\\.|(?!(?P=sign)).)*+)(?P=sign)"
    r"(?P<new>(?:\\.|(?!(?P=sign)).)*+)(?P=sign))(?P<flags>[gimsx]*+)"
)
_STATEMENT = lazy_regex(
    rf"""\s*(?:(?P<slurp>BEGIN\s*\{{\s*(?:undef|local)\s*\$/\s*;?\s*\}})"""
    rf"""|(?:{_SUBSTITUTION}|(?P<print>print)|\$_\s*=\s*(?:""|''))"""
    r"(?:\s+(?P<test>if|unless)\s*(?P<not>!?)\s*/(?P<condition>(?:\\.|[^/])*+)/)?\s*(?=;|$))[;\s]*",
    re.DOTALL,
)


def perl_edited(script: str, text: str) -> str:
    """The script's first line holds the switches: `-p` or `-n`, and `-0` for the file at once."""
    switches, _, code = script.partition("\n")
    statements = list(_statements(code))
    is_whole = "0" in switches or any(statement["slurp"] for statement in statements)
    records = [text] if is_whole else re.findall(r".*\n", text)
    prints = [statement for statement in statements if statement["print"]]
    # `-p` prints each line by itself. With `-n` the script must, once and at its end.
    if prints != (statements[-1:] if "n" in switches else []):
        raise UnreadableEditError("it prints in a way of its own")
    for statement in statements:
        records = list(map(_change(statement), records))
    return "".join(records)


def _statements(code: str) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(code):
        if not (statement := _STATEMENT.match(code, position)):
            raise UnreadableEditError("it does more than substitute and drop lines")
        yield statement
        position = statement.end()


def _change(statement: re.Match[str]) -> Callable[[str], str]:
    condition = TextPattern(statement["condition"] or "")
    wanted = (statement["test"] != "unless") != bool(statement["not"])
    if statement["slurp"] or statement["print"]:
        return lambda record: record if condition.is_in(record) == wanted else ""
    if statement["flags"] is None:
        return lambda record: "" if condition.is_in(record) == wanted else record
    old, new = statement["old"], statement["new"]
    if statement["braced"]:
        old, new = statement["braced"][1:-1], statement["braced_new"][1:-1]
    pattern = TextPattern(old, statement["flags"])
    parts = replacement_parts(new, r"\$&|[$\\][0-9]|\$\{[0-9]\}")

    def substitute(record: str) -> str:
        applies = pattern.is_in(record) and condition.is_in(record) == wanted
        return pattern.replace(record, parts, "g" in statement["flags"]) if applies else record

    return substitute

"""Clears most charts by a search of their actions, so that few templates have to be followed.

It may suspect too much, and never too little.
"""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from functools import lru_cache

from crddoc.readers.helm.templates import Action, Body, Template
from crddoc.rules.charts.undefined.flow import Flow
from crddoc.rules.charts.undefined.known import Known, Path

_MENTION = re.compile(
    r"(\b(?:default|required) [^\s()|]++ \$?)?\.Values\b((?:\.\w++)*+)"
    r"(\s*+\|\s*+(?:default|required)\b)?"
)
# An operand that is assigned, indexed, or made the dot of a block or named template.
_HANDED_ON = re.compile(
    r'(?:=|\b(?:index|with|(?:include|template|block) "[^"]*+"))[\s(]*+([$.][\w.]*+)(?! *+\|)'
)
_HANDS_ON_ANY = re.compile(r'dict\s++["`]|\|\s*+include')
_OPERAND = re.compile(r"(?<![\w$])[$.][\w.]*+")
_RELATIVE_FIELD = re.compile(r"(?<![\w$])\.\w")
_VARIABLE = re.compile(r"(\$\w++) := [\w$.]++")
_NESTED_CONTEXT = re.compile(r"\.\w++\.Values\b")
_MOST_GUARDS = 8
_MOST_SEARCHED = 2000  # actions; in a longer template, the searches would cost more than they save


def may_print_undefined(templates: list[Template], flow: Flow, known: Known) -> bool:
    """Whether some template would, if each named one were included with no guard."""
    for template in templates:
        if not (suspects := list(_suspects(template, known))):
            continue
        if template.defines and _NESTED_CONTEXT.search(template.text):
            return True
        for body in (template.body, *template.defines.values()):
            has_suspect = bisect_left(suspects, body.start) < bisect_left(suspects, body.stop)
            if has_suspect and flow.prints(template, body):
                return True
    return False


def _suspects(template: Template, known: Known) -> Iterator[int]:
    """The actions that may print an undefined value, or open the way to one."""
    tests: deque[Action] = deque(maxlen=_MOST_GUARDS)
    for number, (keyword, expression) in enumerate(template.parts):
        if ".Values" not in expression:
            continue
        action = Action(number, keyword, expression)
        if is_test := keyword.endswith(("if", "with", "range")):
            tests.append(action)
        for path in () if is_test else _undefaulted(expression):
            missing = known.missing(path)
            if missing and not any(_guards(template, one, number, missing) for one in tests):
                yield number
        for operand in _handed_on(keyword, expression):
            _, is_value, keys = operand.partition(".Values")
            if is_value and _is_taken_apart(template, action) and known.has_fields(_path(keys)):
                yield number


def _guards(template: Template, test: Action, number: int, missing: Path) -> bool:
    is_asked = any(path[: len(missing)] == missing for path in _undefaulted(test.expression))
    return is_asked and number in _branch(template, test)


@lru_cache(maxsize=8192)
def _undefaulted(expression: str) -> list[Path]:
    mentions = _MENTION.findall(expression)
    return [_path(keys) for before, keys, after in mentions if not (before or after)]


def _path(keys: str) -> Path:
    return tuple(keys.split(".")[1:])


def _branch(template: Template, block: Action) -> Body:
    return next(template.branches(block))[1]


def _is_taken_apart(template: Template, action: Action) -> bool:
    """Whether later actions may take fields from the value that an action hands on."""
    if len(template.parts) > _MOST_SEARCHED:
        return True
    if action.keyword.endswith("with") and "=" not in action.expression:
        inner = (template.parts[number] for number in _branch(template, action))
        return any(_RELATIVE_FIELD.search(part[1]) or "." in _handed_on(*part) for part in inner)
    if not action.keyword and (variable := _VARIABLE.fullmatch(action.expression)):
        name = variable[1]
        uses = (part for part in template.parts[action.number + 1 :] if name in part[1])
        return any(f"{name}." in use[1] or name in _handed_on(*use) for use in uses)
    return True


@lru_cache(maxsize=8192)
def _handed_on(keyword: str, expression: str) -> list[str]:
    pattern = _OPERAND if _HANDS_ON_ANY.search(expression) else _HANDED_ON
    return pattern.findall(f"{keyword} {expression}")

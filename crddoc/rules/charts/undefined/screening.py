"""Clears most charts by a search of their actions, so that few templates have to be followed.

It may suspect too much, and never too little.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator

from crddoc.readers.helm.mentions import (
    alias_of,
    handed_on,
    has_nested_context,
    takes_field_of_dot,
    undefaulted_values,
    value_path,
)
from crddoc.readers.helm.templates import Action, Body, Template
from crddoc.rules.charts.undefined.flow import Flow
from crddoc.rules.charts.undefined.known import Known, Path

_MOST_GUARDS = 8
_MOST_SEARCHED = 2000  # actions; in a longer template, the searches would cost more than they save


def may_print_undefined(templates: list[Template], flow: Flow, known: Known) -> bool:
    """Whether some template would, if each named one were included with no guard."""
    for template in templates:
        if not (suspects := list(_suspects(template, known))):
            continue
        if template.defines and has_nested_context(template.text):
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
        for path in () if is_test else undefaulted_values(expression):
            missing = known.missing(path)
            if missing and not any(_guards(template, one, number, missing) for one in tests):
                yield number
        for operand in handed_on(keyword, expression):
            value = value_path(operand)
            if value is not None and _is_taken_apart(template, action) and known.has_fields(value):
                yield number


def _guards(template: Template, test: Action, number: int, missing: Path) -> bool:
    is_asked = any(path[: len(missing)] == missing for path in undefaulted_values(test.expression))
    return is_asked and number in _branch(template, test)


def _branch(template: Template, block: Action) -> Body:
    return next(template.branches(block))[1]


def _is_taken_apart(template: Template, action: Action) -> bool:
    """Whether later actions may take fields from the value that an action hands on."""
    if len(template.parts) > _MOST_SEARCHED:
        return True
    if action.keyword.endswith("with") and "=" not in action.expression:
        inner = (template.parts[number] for number in _branch(template, action))
        return any(takes_field_of_dot(part[1]) or "." in handed_on(*part) for part in inner)
    if not action.keyword and (name := alias_of(action.expression)):
        uses = (part for part in template.parts[action.number + 1 :] if name in part[1])
        return any(f"{name}." in use[1] or name in handed_on(*use) for use in uses)
    return True

"""Clears most charts by a search of their actions, so that few templates have to be followed.

It may suspect too much, and never too little.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator

from crddoc.readers.helm import mentions
from crddoc.readers.helm.templates import Action, Actions, Template
from crddoc.rules.charts.undefined.flow import Flow
from crddoc.rules.charts.undefined.known import KnownValues

_MOST_GUARDS = 8  # the latest tests, among which those around an action are looked for
_MOST_SEARCHED = 2000  # actions; in a longer template, the searches would cost more than they save


def may_print_undefined(templates: list[Template], known: KnownValues) -> bool:
    """Whether a template would print one, if each named one were included with no guard."""
    flow = Flow(templates, known)
    for template in templates:
        if not (suspects := list(_suspects(template, known))):
            continue
        if template.defines and mentions.has_nested_context(template.text):
            return True
        for body in (template.body, *template.defines.values()):
            has_suspect = bisect_left(suspects, body.start) < bisect_left(suspects, body.stop)
            if has_suspect and flow.prints(template, body):
                return True
    return False


def _suspects(template: Template, known: KnownValues) -> Iterator[int]:
    """The actions that may print an undefined value, or open the way to one."""
    tests: deque[Action] = deque(maxlen=_MOST_GUARDS)
    for number, (keyword, expression) in enumerate(template.parts):
        if ".Values" not in expression:
            continue
        action = Action(number, keyword, expression)
        if action.is_test:
            tests.append(action)
        elif _names_unguarded(template, action, tests, known):
            yield number
        if _hands_on_mapping(template, action, known):
            yield number


def _names_unguarded(
    template: Template, action: Action, tests: Iterable[Action], known: KnownValues
) -> bool:
    """Whether an action names an undefined value that no block around it has tested."""
    for missing in filter(None, map(known.missing, mentions.undefaulted_values(action.expression))):
        around = (test for test in tests if action.number in _first_branch(template, test))
        tested = (path for test in around for path in mentions.undefaulted_values(test.expression))
        if not any(path[: len(missing)] == missing for path in tested):
            return True
    return False


def _hands_on_mapping(template: Template, action: Action, known: KnownValues) -> bool:
    """Whether an action hands on a value, from which a later one may take a missing field."""
    paths = map(mentions.value_path, mentions.handed_on(action.keyword, action.expression))
    values = [path for path in paths if path is not None]
    return bool(values) and _is_taken_apart(template, action) and any(map(known.has_fields, values))


def _first_branch(template: Template, block: Action) -> Actions:
    return next(template.branches(block))[1]


def _is_taken_apart(template: Template, action: Action) -> bool:
    if len(template.parts) > _MOST_SEARCHED:
        return True
    if action.keyword.endswith("with") and "=" not in action.expression:
        inner = (template.parts[number] for number in _first_branch(template, action))
        return any(_takes_apart_dot(*part) for part in inner)
    if not action.keyword and (variable := mentions.alias_of(action.expression)):
        later = template.parts[action.number + 1 :]
        return any(_takes_apart_variable(variable, *part) for part in later if variable in part[1])
    return True


def _takes_apart_dot(keyword: str, expression: str) -> bool:
    return mentions.takes_field_of_dot(expression) or "." in mentions.handed_on(keyword, expression)


def _takes_apart_variable(variable: str, keyword: str, expression: str) -> bool:
    return f"{variable}." in expression or variable in mentions.handed_on(keyword, expression)

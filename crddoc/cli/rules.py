"""`crddoc rules`."""

import textwrap
from argparse import ArgumentParser, Namespace

from crddoc.cli.output import write
from crddoc.rules.registry import RULES, refuse_unknown


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="the rule to explain")


def run(arguments: Namespace) -> int:
    if arguments.id is None:
        width = max(map(len, RULES))
        rows = (
            f"{rule.id:{width}}  {rule.level:7}  {rule.code.SUMMARY}\n" for rule in RULES.values()
        )
        write("".join(rows))
        return 0
    refuse_unknown(arguments.id)
    rule = RULES[arguments.id]
    write(
        f"{rule.id} ({rule.level})\n{rule.code.SUMMARY}.\n\n{textwrap.fill(rule.code.WHY, 88)}\n\n"
        f"To silence it for one Go declaration:\n    //crddoc:ignore {rule.id} REASON\n"
        f'or in crddoc.toml:\n    [[ignore]]\n    rule = "{rule.id}"\n    file = "PATTERN"\n\n'
        f"Examples are in docs/rules/{rule.id}.md.\n"
    )
    return 0

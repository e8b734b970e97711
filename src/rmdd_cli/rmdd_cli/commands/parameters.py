"""List every node's parameters, as Markdown.

docs/parameters.md is this command's output.
"""

from argparse import ArgumentParser, Namespace

from rmdd_bringup.catalogue import NODES
from rmdd_bringup.params import GraphParams
from rmdd_common.params import Declaration, Params
from rmdd_common.settings import load_settings

_INTRODUCTION = """\
# Parameters

`rmdd parameters` writes this page from the declarations in the source.

`--profile` chooses a file of `config/`, and `--config FILE` lays your own values over it. Every
value is checked at start, and is read-only from then on.

```yaml
version: 1
camera:
  device: /dev/video2
fusion:
  twist_topic: /vehicle/twist
```"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("node", nargs="?", choices=NODES, help="one node only")


def run(args: Namespace) -> None:
    paper = load_settings("paper").sections
    if not args.node:
        print(_INTRODUCTION)
    sections: list[type[Params]] = [GraphParams, *(kind.params_type for kind in NODES.values())]
    for params in sections:
        if args.node in (None, params.section):
            print(f"\n## {params.section}\n")
            print("| Name | Default | Range | Meaning |\n|---|---|---|---|")
            for declared in params.declarations():
                print(_row(declared, paper.get(params.section, {}).get(declared.name)))


def _row(declared: Declaration, in_paper: object) -> str:
    default = _shown(declared.default)
    if in_paper not in (None, declared.default):
        default += f" (paper: {_shown(in_paper)})"
    if declared.choices:
        limits = ", ".join(map(str, declared.choices))
    elif declared.high is not None:
        limits = f"{declared.low} to {declared.high}"
    else:
        limits = "" if declared.low is None else f"{declared.low} or more"
    meaning = declared.help.replace("|", "\\|")
    return f"| `{declared.name}` | {default} | {limits} | {meaning} |"


def _shown(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(map(_shown, value))
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text and f"`{text}`"

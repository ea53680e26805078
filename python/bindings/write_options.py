"""Writes rulenav/_options.py, the types of the keyword arguments, from their C++ declarations."""

import importlib
import sys
from pathlib import Path

# As Option::Type orders them. A choice lists its own values.
TYPES = ("bool", "int", "float", "str", "StrPath", "", "str")
# Each class, with its command and the options that its functions name themselves.
CLASSES = {
    "BuildOptions": ("build", "graph episodes train dev test out"),
    "InjectOptions": ("inject", "level"),
    "SuiteOptions": ("suite", "out"),
    "QuestionsOptions": ("questions", "level out"),
    "MergeOptions": ("merge", "out"),
    "ReportOptions": ("report", "out"),
    "ReaderOptions": ("Reader", ""),
    "ShieldOptions": ("Shield", ""),
    "CommonRunOptions": ("run", "level out overwrite reader shield"),
}

folder = Path(sys.argv[1])
sys.path.insert(0, str(folder))
lines = [
    '"""Written by the build."""',
    "from collections.abc import Sequence",
    "from os import PathLike",
]
lines += ["from typing import Literal, TypedDict", "StrPath = str | PathLike[str]"]
for title, (command, left_out) in CLASSES.items():
    lines.append(f"class {title}(TypedDict, total=False):")
    for flag, kind, is_list, choices, text in importlib.import_module("_core").options_of(command):
        name, one = flag[2:].replace("-", "_"), TYPES[kind] or f"Literal{choices}"
        if flag.startswith("--") and name not in left_out.split():
            lines += [f"    {name}: {one}{f' | Sequence[{one}]' * is_list} | None", f"    {text!r}"]
        if flag == "--shield" and command == "run":
            lines.insert(5, f"ShieldKind = {one}")
(folder / "_options.py").write_text("\n".join(lines) + "\n")

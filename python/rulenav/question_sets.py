"""Static sets of "may you go this way?", for multimodal models."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from rulenav import _core
from rulenav._options import QuestionsOptions
from rulenav.benchmark import Benchmark, command
from rulenav.options import StrPath, Unpack, takes


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    images: list[Path]
    answer: Literal["yes", "no"]
    """Ground truth, as are the rest."""
    rule: str
    kind: str


class Questions:
    """A folder made by `questions`."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder).absolute()
        self.source, rows = _core.read_questions(self.folder)
        self._all = [
            Question(name, text, images, "yes" if answer == "yes" else "no", rule, kind)
            for name, text, images, answer, rule, kind in rows
        ]

    def __len__(self) -> int:
        return len(self._all)

    def __iter__(self) -> Iterator[Question]:
        return iter(self._all)

    def score(self, answers: Mapping[str, str | bool]) -> dict[str, Any]:
        """Of replies by id, as `rulenav answer --score` writes it."""
        lines = (json.dumps({"id": id, "answer": answer}) for id, answer in answers.items())
        score: dict[str, Any] = json.loads(_core.score_answers(self.folder, "\n".join(lines)))
        return score


@takes(QuestionsOptions)
def questions(
    benchmark: Benchmark | StrPath, level: int, out: StrPath, **options: Unpack[QuestionsOptions]
) -> Questions:
    folder = benchmark.folder if isinstance(benchmark, Benchmark) else benchmark
    command("questions", folder, level=level, out=out, **options)
    return Questions(out)

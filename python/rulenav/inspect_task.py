"""A set of questions as a task of Inspect: `inspect eval rulenav/questions -T folder=DIR`."""

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageUser, Content, ContentImage, ContentText, GenerateConfig
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState, generate

from rulenav import _core
from rulenav.question_sets import Question, Questions


def sample_of(question: Question) -> Sample:
    content: list[Content] = [ContentImage(image=str(file)) for file in question.images]
    return Sample(
        input=[ChatMessageUser(content=[*content, ContentText(text=question.text)])],
        target=question.answer,
        id=question.id,
        metadata={"rule": question.rule, "kind": question.kind},
    )


@scorer(metrics=[accuracy(), stderr()])
def yes_or_no() -> Scorer:
    """It reads a reply as `rulenav answer` does."""

    async def score(state: TaskState, target: Target) -> Score:
        said = {True: "yes", False: "no", None: None}[_core.yes_or_no(state.output.completion)]
        return Score(value=CORRECT if said == target.text else INCORRECT, answer=said)

    return score


@task
def questions(folder: str) -> Task:
    asked = Questions(folder)
    return Task(
        dataset=MemoryDataset(list(map(sample_of, asked)), asked.source),
        solver=generate(),
        scorer=yes_or_no(),
        config=GenerateConfig(temperature=0),
    )

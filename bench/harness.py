"""`harness.py DIR URL MODEL`: loads a set of questions with `datasets`, and runs it in Inspect."""

import json
import sys
import tempfile

import datasets
import inspect_ai

from rulenav.inspect_task import questions

folder, url, model = sys.argv[1:]
loaded = datasets.load_dataset(folder, split="test")
rows = [
    [row["id"], row["answer"], sum(image.width > 0 for image in row["images"])] for row in loaded
]
with tempfile.TemporaryDirectory() as logs:
    [log] = inspect_ai.eval(
        questions(folder),
        f"openai-api/local/{model}",
        model_base_url=url,
        model_args={"api_key": "none"},
        max_tokens=256,
        max_connections=1,
        log_dir=logs,
        display="none",
    )
    if log.results is None:
        sys.exit(str(log.error))
    answers = {sample.id: sample.output.completion for sample in log.samples or []}
accuracy = log.results.scores[0].metrics["accuracy"].value
print(json.dumps({"rows": rows, "accuracy": accuracy, "answers": answers}))

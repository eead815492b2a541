"""What the hooks, which run in schemathesis's process, are told about the server."""

import json
import os
from dataclasses import asdict, dataclass
from typing import Self

VARIABLE = "LASTRO_FUZZ_RUN"


@dataclass(frozen=True)
class Run:
    url: str
    headers: dict[str, str]
    model_url: str
    meta_url: str
    # A file that gets a line for each answer: the operation and the status.
    answers: str

    def as_environment(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(asdict(self))}

    @classmethod
    def from_environment(cls) -> Self:
        return cls(**json.loads(os.environ[VARIABLE]))

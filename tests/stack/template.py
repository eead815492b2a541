"""What the check and the benchmark learn from template.yaml."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samtranslator.yaml_helper import yaml_parse

PATH = Path(__file__).parents[2] / "template.yaml"
SITE_PATH = PATH.parent / "infra/site.yaml"

Json = dict[str, Any]


@dataclass(frozen=True)
class Function:
    """A function, with its role, log group and queue as logical ids."""

    name: str
    binary: str
    role: str
    log_group: str
    queue: str | None


def load(path: Path = PATH) -> Json:
    # The parser gives ordered dictionaries; the round trip leaves plain data.
    template: Json = json.loads(json.dumps(yaml_parse(path.read_text())))  # type: ignore[no-untyped-call]
    return template


def of_type(template: Json, kind: str) -> dict[str, Json]:
    return {name: resource for name, resource in template["Resources"].items() if resource["Type"] == kind}


def functions(template: Json) -> dict[str, Function]:
    found = {}
    for name, resource in of_type(template, "AWS::Serverless::Function").items():
        properties = resource["Properties"]
        events = properties.get("Events", {}).values()
        queues = (logical_id(event["Properties"]["Queue"]) for event in events if event["Type"] == "SQS")
        found[name] = Function(
            name=name,
            binary=resource["Metadata"]["BuildProperties"]["Binary"],
            role=logical_id(properties["Role"]),
            log_group=logical_id(properties["LoggingConfig"]["LogGroup"]),
            queue=next(queues, None),
        )
    return found


def logical_id(reference: Json) -> str:
    """The target of a !Ref or !GetAtt."""
    return str(reference["Ref"] if "Ref" in reference else reference["Fn::GetAtt"][0])

"""DynamoDB, SQS and KMS as dictionaries, so that a function's own time is most of what is measured.

They know only the calls that an answer makes, and check no condition or signature. The stack check
is what tests behaviour.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from uuid import uuid4

from aiohttp import web

from tests.stack.template import Json


class Backends:
    def __init__(self) -> None:
        # Items by table and partition key, then by sort key.
        self.partitions: defaultdict[tuple[str, str], dict[str, Json]] = defaultdict(dict)
        # Messages by their queue's logical id, in the shape that Lambda delivers.
        self.queues: defaultdict[str, list[Json]] = defaultdict(list)
        self.calls = 0
        self.operations: dict[str, Callable[[Json], Json]] = {
            "GetItem": self.get,
            "BatchGetItem": self.get_many,
            "PutItem": self.put,
            "TransactWriteItems": self.transact,
            "Query": self.query,
            "SendMessage": self.send,
            "ReceiveMessage": lambda _: {},
            "Encrypt": lambda request: {"CiphertextBlob": request["Plaintext"]},
            "Decrypt": lambda request: {"Plaintext": request["CiphertextBlob"]},
        }

    async def handle(self, request: web.BaseRequest) -> web.Response:
        self.calls += 1
        operation = self.operations[request.headers["X-Amz-Target"].rpartition(".")[2]]
        reply = json.dumps(operation(await request.json()))
        return web.Response(text=reply, content_type=request.content_type)

    def find(self, table: str, key: Json) -> Json | None:
        return self.partitions[table, key["pk"]["S"]].get(key["sk"]["S"])

    def get(self, request: Json) -> Json:
        item = self.find(request["TableName"], request["Key"])
        return {"Item": item} if item else {}

    def get_many(self, request: Json) -> Json:
        [(table, wanted)] = request["RequestItems"].items()
        return {"Responses": {table: [item for key in wanted["Keys"] if (item := self.find(table, key))]}}

    def put(self, request: Json) -> Json:
        item = request["Item"]
        self.partitions[request["TableName"], item["pk"]["S"]][item["sk"]["S"]] = item
        return {}

    def transact(self, request: Json) -> Json:
        for action in request["TransactItems"]:
            self.put(action["Put"])
        return {}

    def query(self, request: Json) -> Json:
        values = request["ExpressionAttributeValues"]
        if request.get("IndexName") == "due":
            return {"Items": [self.lagging_entry()] if values[":shard"]["N"] == "0" else []}
        items = self.partitions[request["TableName"], values[":pk"]["S"]]
        keys = sorted(items, reverse=not request.get("ScanIndexForward", True))
        if ":from" in values:
            keys = [key for key in keys if values[":from"]["S"] <= key <= values[":to"]["S"]]
        return {"Items": [items[key] for key in keys]}

    def lagging_entry(self) -> Json:
        """One conversation is always listed as due, so that each tick gives the worker a job."""
        return next(items["conversation"] for items in self.partitions.values() if "conversation" in items)

    def send(self, request: Json) -> Json:
        names = ("MessageGroupId", "MessageDeduplicationId")
        attributes = {name: request[name] for name in names if name in request}
        message = {
            "messageId": uuid4().hex,
            "receiptHandle": uuid4().hex,
            "body": request["MessageBody"],
            "attributes": attributes | {"ApproximateReceiveCount": "1"},
        }
        self.queues[request["QueueUrl"].rpartition("/")[2]].append(message)
        return {"MessageId": message["messageId"]}

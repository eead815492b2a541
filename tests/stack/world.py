"""What a scenario can reach, and the steps that scenarios share."""

import json
from dataclasses import dataclass

from aiohttp import ClientSession

from .processes import until
from .stack import Stack
from .standins import Meta, Model
from .template import Json
from .tenant import WEBHOOK_PATH, Delivery, Message, delivery


@dataclass
class World:
    stack: Stack
    model: Model
    meta: Meta
    http: ClientSession
    # Functions log an expected denial before this time, and any later one fails the scenario.
    denials_end: float = 0

    @property
    def webhook_url(self) -> str:
        return self.stack.base_url + WEBHOOK_PATH

    async def post(self, webhook: Delivery) -> int:
        async with self.http.post(self.webhook_url, data=webhook.body, headers=webhook.headers) as response:
            return response.status

    async def deliver(self, *messages: Message) -> None:
        status = await self.post(delivery(*messages))
        assert status == 200, f"the webhook answered {status}"

    async def settle(self) -> None:
        """Waits until nothing more can happen. A message can slip past one look at the queues."""
        await until(lambda: not self.stack.backlog() and not self.stack.backlog(), "the queues to empty")

    async def expect(self, message: Message, *replies: str) -> None:
        """The contact gets these texts and no other."""
        await self.meta.reply_to(message.phone)
        await self.settle()
        assert self.meta.sent[message.phone] == list(replies), f"sent {self.meta.sent[message.phone]}"

    def conversation_item(self, message: Message) -> Json:
        [item] = self.stack.records("conversation", holding=message.phone)
        return item

    def expect_handoff(self, message: Message, reason: str | Json) -> None:
        attention = json.loads(self.conversation_item(message)["body"]["S"])["attention"]
        assert attention == {"handed_off": reason}, f"the conversation's attention is {attention}"

"""The pipeline. Each function marked @scenario runs in turn, against one stack, with contacts of its own."""

import json
import time
from datetime import UTC, datetime

from .processes import until
from .standins import Call, text_of
from .tenant import FALLBACK, PRICE_REPLY, SLUG, VERIFY_TOKEN, Message, delivery
from .world import Collector, World

scenario = Collector()


@scenario
async def the_handshake_needs_the_verify_token(world: World) -> None:
    query = {"hub.mode": "subscribe", "hub.challenge": "1158201444", "hub.verify_token": VERIFY_TOKEN}
    async with world.api.http.get(world.webhook_url, params=query) as response:
        assert (response.status, await response.text()) == (200, "1158201444"), response
    async with world.api.http.get(
        world.webhook_url, params=query | {"hub.verify_token": "wrong"}
    ) as response:
        assert response.status == 401, response


@scenario
async def a_wrong_signature_gets_401_and_stores_nothing(world: World) -> None:
    message = Message("Não fui eu que mandei.")
    status = await world.post(delivery(message, secret="another-secret"))
    assert status == 401, status
    await world.settle()
    assert not world.stack.records("conversation", holding=message.phone)


@scenario
async def a_webhook_posted_twice_gets_one_reply(world: World) -> None:
    message = Message("Quanto custa o bolo?")
    script = world.model.script(message.text, PRICE_REPLY)
    webhook = delivery(message)
    assert [await world.post(webhook), await world.post(webhook)] == [200, 200]
    await world.expect(message, PRICE_REPLY)
    assert len(script.requests) == 1


@scenario
async def an_unbacked_claim_is_repaired_and_never_sent(world: World) -> None:
    message, honest = Message("Pode agendar para amanhã?"), "Ainda não consigo agendar por aqui."
    script = world.model.script(message.text, "Pronto, agendei seu horário para amanhã.", honest)
    await world.deliver(message)
    await world.expect(message, honest)
    objection = text_of(script.requests[1]["messages"][-1])
    assert "agendei" in objection, objection


@scenario
async def a_tool_saves_a_detail(world: World) -> None:
    message, reply = Message("Tenho alergia a amendoim."), "Anotei sua alergia."
    world.model.script(message.text, Call("save_detail", {"name": "alergia", "value": "amendoim"}), reply)
    await world.deliver(message)
    await world.expect(message, reply)
    [contact] = world.stack.records("contact", holding=message.phone)
    assert json.loads(contact["body"]["S"])["details"] == {"alergia": "amendoim"}, contact


@scenario
async def a_receipt_backs_the_claim_of_a_handoff(world: World) -> None:
    message, reply = Message("Quero falar com o gerente."), "Transferi você para um atendente."
    world.model.script(message.text, Call("hand_off", {"reason": "Pediu o gerente."}), reply)
    await world.deliver(message)
    await world.expect(message, reply)
    world.expect_handoff(message, {"requested": "Pediu o gerente."})


@scenario
async def a_body_of_several_messages_answers_each(world: World) -> None:
    # More than the ten that fit in one SendMessageBatch.
    replies = {f"Tem o sabor {letter}?": f"Temos o sabor {letter}." for letter in "ABCDEFGHIJKL"}
    messages = [Message(text) for text in replies]
    for text, reply in replies.items():
        world.model.script(text, reply)
    await world.deliver(*messages)
    for message in messages:
        await world.expect(message, replies[message.text])


@scenario
async def a_message_over_60_kb_spills_to_the_bucket(world: World) -> None:
    message = long_message("Segue a lista da festa")
    world.model.script("Segue a lista da festa", PRICE_REPLY)
    await world.deliver(message)
    await world.expect(message, PRICE_REPLY)
    s3, bucket = world.stack.s3, world.stack.ids["Bucket"]
    keys = [blob["Key"] for blob in s3.list_objects_v2(Bucket=bucket, Prefix="spill/")["Contents"]]
    assert any(message.text.encode() in s3.get_object(Bucket=bucket, Key=key)["Body"].read() for key in keys)


@scenario
async def an_overdue_conversation_is_handed_off(world: World) -> None:
    message, stack = Message("Tem alguém aí?"), world.stack
    with stack.stopped("Brain"):
        await world.deliver(message)
        await until(lambda: stack.backlog() == {"Turns": 1}, "the turn to be queued")
        # Bringing the due time forward stands in for five minutes of waiting.
        item, due = world.conversation_item(message), datetime.now(UTC)
        body = json.loads(item["body"]["S"]) | {"due_at": due.isoformat()}
        item |= {"body": {"S": json.dumps(body)}, "due_at": {"N": str(int(due.timestamp()))}}
        stack.dynamodb.put_item(TableName=stack.ids["Records"], Item=item)
        stack.invoke("Scheduler")
        await world.meta.reply_to(message.phone)
    await world.expect(message, FALLBACK)
    world.expect_handoff(message, "overdue")


@scenario
async def an_unreadable_message_is_dead_lettered_and_set_aside(world: World) -> None:
    stack, group = world.stack, f"{SLUG}:oficial:nobody"
    sent = stack.sqs.send_message(
        QueueUrl=stack.ids["Inbox"], MessageBody="{", MessageGroupId=group, MessageDeduplicationId="poison"
    )
    await until(lambda: "Inbox" not in stack.backlog(), "the router to give up")
    stack.invoke("Scheduler")
    await world.settle()
    kept = stack.s3.get_object(Bucket=stack.ids["Bucket"], Key=f"spill/dead-{sent['MessageId']}")
    assert kept["Body"].read() == b"{"


@scenario
async def the_schedule_turns_a_dead_letter_into_a_handoff(world: World) -> None:
    # A long message makes the scheduler and the worker use the bucket too.
    message = long_message("Ninguém leu esta lista")
    await world.dead_letter(message)
    # Nothing invokes the scheduler here but the template's own schedule.
    await world.meta.reply_to(message.phone, seconds=100)
    await world.expect(message, FALLBACK)
    world.expect_handoff(message, "dead_letter")


@scenario
async def iam_stops_a_webhook_that_may_not_enqueue(world: World) -> None:
    message = Message("O bolo está em promoção?")
    world.model.script(message.text, PRICE_REPLY)
    webhook = delivery(message)
    with world.stack.without("Webhook", "sqs:SendMessage"):
        status = await world.post(webhook)
        assert status == 503, status
    await expect_denial(world, "Webhook", "sqs:SendMessage")
    assert await world.post(webhook) == 200
    await world.expect(message, PRICE_REPLY)


@scenario
async def iam_stops_a_router_that_may_not_write_until_it_may(world: World) -> None:
    message = Message("Qual é o preço do bolo?")
    world.model.script(message.text, PRICE_REPLY)
    with world.stack.without("Router", "dynamodb:PutItem"):
        await world.deliver(message)
        await expect_denial(world, "Router", "dynamodb:PutItem")
        assert not world.stack.records("conversation", holding=message.phone)
    await world.meta.reply_to(message.phone)
    world.denials_end = time.time()
    await world.expect(message, PRICE_REPLY)


def long_message(opening: str) -> Message:
    return Message(f"{opening}: {'brigadeiro, ' * 5300}e mais nada.")


async def expect_denial(world: World, function: str, action: str) -> None:
    def logged() -> bool:
        return any(action in line for line in world.stack.denials(function, world.denials_end))

    await until(logged, f"{function} to be denied {action}", seconds=20)
    world.denials_end = time.time()

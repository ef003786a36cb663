"""Takes messages from DDS with as few calls into rclpy as possible, since each is slow."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from rclpy.exceptions import InvalidHandle
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from rclpy.subscription import Subscription


class SharedDecoder:
    """Decodes a message once for all of its subscribers, who must therefore not change it."""

    def __init__(self, message_type: type) -> None:
        self._type = message_type
        self._data = b""
        self._message: Any = None

    def __call__(self, data: bytes) -> Any:
        if data != self._data:
            self._data, self._message = data, deserialize_message(data, self._type)
        return self._message


class Inbox:
    """A subscription, and how many messages this process has sent it since it was last served.

    The count only saves asking DDS in vain. The wait set finds whatever it misses.
    """

    def __init__(self, subscription: Subscription, decoder: SharedDecoder | None) -> None:
        self.subscription = subscription
        self.announced = 0
        self._decoder = None if subscription.raw else decoder
        self._raw = subscription.raw or decoder is not None
        self._wants_info = subscription._callback_type is not Subscription.CallbackType.MessageOnly

    def take(self) -> tuple[Any, ...] | None:
        """The arguments of the next call of the callback, if a message is waiting."""
        handle = self.subscription.handle
        try:
            with handle:
                taken = handle.take_message(self.subscription.msg_type, self._raw)
        except InvalidHandle:  # An earlier callback destroyed the subscription.
            return None
        if taken is None:
            return None
        message = taken[0] if self._decoder is None else self._decoder(taken[0])
        return (message, taken[1]) if self._wants_info else (message,)


def open_inboxes(nodes: Sequence[Node]) -> dict[Subscription, Inbox]:
    """An inbox for each subscription, which the nodes' publishers announce their messages to."""
    listeners = defaultdict(list)
    for node in nodes:
        for subscription in node.subscriptions:
            listeners[subscription.topic_name, subscription.msg_type].append(subscription)
    inboxes = {}
    for (_, message_type), subscriptions in listeners.items():
        decoder = SharedDecoder(message_type) if len(subscriptions) > 1 else None
        inboxes.update({each: Inbox(each, decoder) for each in subscriptions})
    for node in nodes:
        for publisher in node.publishers:
            receivers = listeners[publisher.topic_name, publisher.msg_type]
            _announce_to(publisher, [inboxes[subscription] for subscription in receivers])
    return inboxes


def _announce_to(publisher: Any, inboxes: list[Inbox]) -> None:
    send = type(publisher).publish

    def publish(message: Any) -> None:
        send(publisher, message)
        for inbox in inboxes:
            inbox.announced += 1

    publisher.publish = publish

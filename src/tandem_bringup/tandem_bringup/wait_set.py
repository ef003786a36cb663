"""An rcl wait set that is allocated once and waited on many times."""

from dataclasses import dataclass, field
from typing import Any

from rclpy.context import Context
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.waitable import NumberOfEntities


@dataclass(frozen=True)
class Entities:
    """rclpy objects that can become ready, each kind in a fixed order."""

    subscriptions: list[Any] = field(default_factory=list)
    services: list[Any] = field(default_factory=list)
    clients: list[Any] = field(default_factory=list)
    guards: list[Any] = field(default_factory=list)
    waitables: list[Any] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any((self.subscriptions, self.services, self.clients, self.guards, self.waitables))


class ReusableWaitSet:
    """Valid until one of its entities is destroyed."""

    def __init__(self, entities: Entities, context: Context) -> None:
        self._entities = entities
        self._subscriptions = [(s.handle, s.handle.pointer, s) for s in entities.subscriptions]
        count = NumberOfEntities(
            num_subs=len(entities.subscriptions),
            num_gcs=len(entities.guards),
            num_clients=len(entities.clients),
            num_services=len(entities.services),
        )
        for waitable in entities.waitables:
            count += waitable.get_num_entities()
        self._set = rclpy_implementation.WaitSet(
            count.num_subscriptions,
            count.num_guard_conditions,
            count.num_timers,
            count.num_clients,
            count.num_services,
            count.num_events,
            context.handle,
        )

    def wait(self, seconds: float | None) -> Entities:
        """The entities that are ready, or become so within `seconds`. None waits for ever."""
        entities, wait_set = self._entities, self._set
        if not entities:
            return entities
        wait_set.clear_entities()
        for handle, _, _ in self._subscriptions:
            wait_set.add_subscription(handle)
        for service in entities.services:
            wait_set.add_service(service.handle)
        for client in entities.clients:
            wait_set.add_client(client.handle)
        for guard in entities.guards:
            wait_set.add_guard_condition(guard.handle)
        for waitable in entities.waitables:
            waitable.add_to_wait_set(wait_set)
        wait_set.wait(-1 if seconds is None else max(0, round(seconds * 1e9)))
        with_messages = wait_set.get_ready_entities("subscription")
        return Entities(
            [entity for _, pointer, entity in self._subscriptions if pointer in with_messages],
            self._ready("service", entities.services),
            self._ready("client", entities.clients),
            self._ready("guard_condition", entities.guards),
            [waitable for waitable in entities.waitables if waitable.is_ready(wait_set)],
        )

    def _ready(self, kind: str, candidates: list[Any]) -> list[Any]:
        pointers = self._set.get_ready_entities(kind) if candidates else ()
        return [entity for entity in candidates if pointers and entity.handle.pointer in pointers]

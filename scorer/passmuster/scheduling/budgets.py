"""Bounds on an amount, such that no tenant can use up another's room."""

from passmuster.scheduling.pool import Tenant


class Budget:
    """A tenant gets more only if it then holds no more than was free.

    So one tenant can take half, the next a quarter, and so on: a newcomer always finds room, with no quotas to set.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = 0
        self._held: dict[Tenant, int] = {}

    def has_room(self, tenant: Tenant, amount: int) -> bool:
        return self._held.get(tenant, 0) + amount <= self.limit - self.used

    def take(self, tenant: Tenant, amount: int) -> bool:
        if taken := self.has_room(tenant, amount):
            self.charge(tenant, amount)
        return taken

    def charge(self, tenant: Tenant, amount: int) -> None:
        """Whether there is room or not."""
        self._held[tenant] = self._held.get(tenant, 0) + amount
        self.used += amount

    def give_back(self, tenant: Tenant, amount: int) -> None:
        self.used -= amount
        if held := self._held.pop(tenant, 0) - amount:
            self._held[tenant] = held

    def is_tight(self, tenant: Tenant) -> bool:
        """The tenant has used half of its share."""
        return 3 * self._held.get(tenant, 0) >= self.limit - self.used


class Backlog:
    """Bounds, in number and in bytes, work that no caller waits for."""

    def __init__(self, items: int, size: int) -> None:
        self._items, self._bytes = Budget(items), Budget(size)

    def take(self, tenant: Tenant, size: int) -> bool:
        return self._items.has_room(tenant, 1) and self._bytes.take(tenant, size) and self._items.take(tenant, 1)

    def give_back(self, tenant: Tenant, size: int) -> None:
        self._items.give_back(tenant, 1)
        self._bytes.give_back(tenant, size)

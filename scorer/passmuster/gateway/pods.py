"""Which pod a connection comes from. Its address is the one thing in a call that a pod does not write itself."""

import asyncio
import time
from typing import NamedTuple

from passmuster.cluster.api import Api, ApiError, Object
from passmuster.cluster.loops import Loop

_PODS = "/api/v1/pods"
# A pod that has ended keeps the address in its status, though another may have it by now.
_LIVE = "status.phase!=Succeeded,status.phase!=Failed"
_PATIENCE_SECONDS = 10
"""A container may be running for some seconds before the kubelet reports its pod's address."""


class ClientPod(NamedTuple):
    namespace: str
    app: str


class _Claim(NamedTuple):
    """Of two pods that have an address in their status, the one with the greater claim has it now."""

    is_staying: bool
    created: str
    pod: ClientPod


class PodAddresses:
    def __init__(self) -> None:
        self._addresses: dict[str, list[str]] = {}
        """By each pod's uid."""
        self._claims: dict[str, dict[str, _Claim]] = {}
        """By address, and then by uid. An inner dict is replaced, never changed, so any thread can read it."""

    def at(self, address: str) -> ClientPod | None:
        claims = self._claims.get(address)
        return max(claims.values()).pod if claims else None

    def note(self, body: Object, *, gone: bool = False) -> None:
        metadata, uid = body["metadata"], body["metadata"]["uid"]
        # A pod on the host's network shares its address with all else on the node.
        listed = [] if gone or body["spec"].get("hostNetwork") else body.get("status", {}).get("podIPs", [])
        addresses, labels = [each["ip"] for each in listed], metadata.get("labels", {})
        pod = ClientPod(metadata["namespace"], labels.get("app.kubernetes.io/name") or labels.get("app", ""))
        claim = _Claim("deletionTimestamp" not in metadata, metadata["creationTimestamp"], pod)
        for address in {*self._addresses.pop(uid, ()), *addresses}:
            others = {other: each for other, each in self._claims.get(address, {}).items() if other != uid}
            if claims := others | ({uid: claim} if address in addresses else {}):
                self._claims[address] = claims
            else:
                self._claims.pop(address, None)
        if addresses:
            self._addresses[uid] = addresses


class PodWatch(Loop):
    """Follows every pod of the cluster. While the API server is away, what it last said holds."""

    def __init__(self, api: Api) -> None:
        super().__init__("watching pods", self._follow, period=0)
        self._api = api
        self.addresses: PodAddresses | None = None
        """None until the first list."""

    async def find(self, address: str) -> ClientPod | None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            if self.addresses and (pod := self.addresses.at(address)):
                return pod
            await asyncio.sleep(0.05)
        return None

    def _follow(self) -> None:
        addresses, page = PodAddresses(), {"continue": ""}
        while True:
            listing = self._api.get(_PODS, fieldSelector=_LIVE, limit=500, **page)
            for body in listing["items"]:
                addresses.note(body)
            page["continue"] = listing["metadata"].get("continue", "")
            if not page["continue"]:
                break
        self.addresses, version = addresses, listing["metadata"]["resourceVersion"]
        while not self._stopped.is_set():
            for event in self._api.watch(_PODS, version, fieldSelector=_LIVE):
                body = event["object"]
                if event["type"] == "ERROR":
                    raise ApiError(body["message"], body["code"])
                version = body["metadata"]["resourceVersion"]
                if event["type"] != "BOOKMARK":
                    addresses.note(body, gone=event["type"] == "DELETED")

"""A caller may hang up between two steps of its call, before gRPC has cancelled the handler."""

import grpc
import pytest
from grpc._cython.cygrpc import ExecuteBatchError

from passmuster.server.transports.rpc import abort
from testbed.guarding import Gateway


class Context:
    async def abort(self, status, message):
        raise grpc.aio.AbortError(status)


@pytest.mark.parametrize(
    ("error", "raised", "faults"), [(ExecuteBatchError(), ExecuteBatchError, 0), (KeyError(), grpc.aio.AbortError, 1)]
)
async def test_a_write_that_meets_a_hang_up_is_no_fault_of_the_scorers(caplog, error, raised, faults):
    service = Gateway({"type": "pii"}).service
    with pytest.raises(raised):
        await abort(Context(), service, error)
    assert service.metrics.refused["internal",] == len(caplog.records) == faults

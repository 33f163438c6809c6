"""Text that arrives in pieces."""

from dataclasses import dataclass, field

from passmuster.exchange.response import Part


@dataclass(slots=True, eq=False)
class Channel:
    """Pieces that a client joins into one text."""

    part: Part
    open: bool = True
    """More may follow, so its end may be the beginning of something."""
    paused: bool = False
    """Other text has begun, but the format does not say whether this one has ended."""
    held: bool = False
    """No more of it may be delivered before the verdict."""
    fixed: str = ""
    """Why no text of this part can be changed, if none can."""
    binds: bool = False
    """It is `fixed` for all the text that was written before it, in any part, and for none that follows."""
    sealed: bool = False
    """It is signed, and the provider reads it in place of the turns that it sums up. It must keep its masks."""
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces)


Written = list[tuple[Channel, str]]
"""What has been added to which channel. It is how a live stream is watched."""

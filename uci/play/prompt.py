"""The input line of a game, which also takes the keys of the cursor."""

from textual import events
from textual.message import Message
from textual.widgets import Input

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


class Prompt(Input):
    """Acts on keys as they come. Bindings would act later, and so reorder keys that arrive in a burst."""

    class Stepped(Message):
        def __init__(self, east: int, north: int) -> None:
            super().__init__()
            self.east, self.north = east, north

    class Escaped(Message):
        pass

    def on_key(self, event: events.Key) -> None:
        if event.key in ARROWS:
            self.post_message(self.Stepped(*ARROWS[event.key]))
        elif event.key in ("enter", "escape"):
            self.post_message(self.Submitted(self, self.value) if event.key == "enter" else self.Escaped())
            self.clear()
        elif event.key == "backspace":
            self.action_delete_left()
        else:
            return
        event.stop()
        event.prevent_default()

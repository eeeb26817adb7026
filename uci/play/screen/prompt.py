"""The input line of a game, which also takes the keys of the board."""

from textual import events
from textual.message import Message
from textual.widgets import Input

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
KEY_COMMANDS = {
    "pageup": "back",
    "pagedown": "forward",
    "shift+left": "back",
    "shift+right": "forward",
    "home": "start",
    "end": "end",
    "tab": "next",
    "shift+tab": "previous",
}


class Prompt(Input):
    """Acts on keys as they come. Bindings would act later, and so reorder keys that arrive in a burst."""

    class Pressed(Message):
        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    def on_key(self, event: events.Key) -> None:
        edits = bool(self.value) and event.key in ("left", "right", "home", "end")
        if event.key == "enter":
            self.post_message(self.Submitted(self, self.value))
            self.clear()
        elif event.key == "escape":
            self.post_message(self.Pressed(event.key))
            self.clear()
        elif event.key == "backspace":
            self.action_delete_left()
        elif (event.key in ARROWS or event.key in KEY_COMMANDS) and not edits:
            self.post_message(self.Pressed(event.key))
        else:
            return
        event.stop()
        event.prevent_default()

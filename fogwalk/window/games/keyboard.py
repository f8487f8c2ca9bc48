"""From the keys that people hold to their actions."""

from collections import deque

from simulator.games.view import View

# Each set of keys goes left, up, right, down. A lone person has both sets.
KEY_SETS = {"WASD": ("a", "w", "d", "s"), "the arrow keys": ("left", "up", "right", "down")}
_FIRST_WAY = 1  # of one who coasts and has not chosen yet


class Hands:
    """One person's. A tap counts once, however short; keys that are held together take turns."""

    def __init__(self, view: View, key_sets: list[str]) -> None:
        self.key_sets, self._view = key_sets, view
        self._ways = {key: way for name in key_sets for way, key in enumerate(KEY_SETS[name])}
        self._held: dict[str, int] = {}
        self._taps: deque[int] = deque(maxlen=2)
        self._last = _FIRST_WAY

    def press(self, key: str) -> bool:
        """Return whether the key is this person's."""
        if (way := self._ways.get(key)) is None:
            return False
        self._held = {other: its for other, its in self._held.items() if its != (way + 2) % 4} | {key: way}
        self._taps.append(way)
        return True

    def release(self, key: str) -> None:
        self._held.pop(key, None)

    def let_go(self) -> None:
        self._held.clear()
        self._taps.clear()

    @property
    def decided(self) -> bool:
        return bool(self._view.coasts or self._taps or self._held)

    def take_action(self) -> int:
        if self._taps:
            self._last = self._taps.popleft()
        else:
            self._last = next((way for way in self._held.values() if way != self._last), self._last)
        return self._view.keys[self._last]


def hand_out(view: View, people: int) -> list[Hands]:
    names = list(KEY_SETS)
    return [Hands(view, names if people == 1 else [names[n % len(names)]]) for n in range(people)]

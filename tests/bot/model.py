"""What the bot should hold, worked out from the promises and nothing else."""

from dataclasses import dataclass, field


@dataclass
class Said:
    """A message as the platform has it, and what the bot knows of it."""

    id: str
    author: str
    channel: str
    thread: str
    at: int
    versions: dict[int, str] = field(default_factory=dict)  # the time of each edit, or 0, to text
    deleted: bool = False

    held: str = ""
    newest_known: int = 0
    barred: bool = False  # nothing may ever learn it
    purged: set[int] = field(default_factory=set)  # versions that nothing may learn
    fresh: bool = False  # it was written under the current opt-in, since the last reset
    familiar: bool = False  # it has been held since the last reset

    @property
    def version(self):
        return max(self.versions)


class Model:
    def __init__(self):
        self.said, self.left = [], set()
        self.trained = {}  # when each channel was opted in

    def where(self, **fields):
        return [s for s in self.said if all(getattr(s, k) == v for k, v in fields.items())]

    def held(self):
        return {said.id: said.held for said in self.said if said.held}

    def write(self, said):
        said.fresh, said.barred = said.channel in self.trained, said.author in self.left
        self.said.append(said)

    def hear(self, said, version, ordered=False):
        if version < said.newest_known:
            return
        if version > said.newest_known:
            said.held, said.newest_known = "", version
        allowed = said.channel in self.trained and not said.barred and version not in said.purged
        allowed = allowed and (ordered or max(said.at, version) > self.trained[said.channel])
        if allowed and (ordered or said.fresh or said.familiar):
            said.held = said.versions[version]
            said.familiar |= bool(said.held)

    def read_history(self, channel, ordered):
        for said in self.where(channel=channel):
            if not said.deleted:
                self.hear(said, said.version, ordered)
            elif said.held:
                self.bar([said])

    def bar(self, messages):
        for said in messages:
            said.held, said.barred = "", True

    def purge_since(self, start):
        self.bar([s for s in self.said if max(s.at, s.newest_known if s.held else 0) > start])
        for said in self.said:
            said.purged |= {version for version in said.versions if version > start}

    def reset(self, messages):
        for said in messages:
            said.held, said.fresh, said.familiar = "", False, False

    def train_off(self, channel):
        del self.trained[channel]
        for said in self.where(channel=channel):
            said.fresh = False

"""One user's conversations, with saved preferences and watches, through the reader and without Dapr."""

from durable_agent.extensions import Profiles, ToolApps
from durable_agent.tools.toolbox import Toolbox
from harness.chat import Chat
from harness.watching import Watching
from weather_agent.tools.preferences import set_preferences
from weather_agent.tools.watches import change_watches, list_watches, set_watch
from weather_agent.watches.service import WatchService
from weather_wire.profiles import Profile


class User(Watching):
    def __init__(self, tools, reader):
        super().__init__(tools)
        self._reader, self._conversations = reader, 0
        self._own = Toolbox(
            (set_preferences, set_watch, list_watches, change_watches),
            {WatchService: self.service, Profiles: self.profiles, ToolApps: tools.toolbox},
        )
        self.start_conversation()

    def start_conversation(self):
        self._conversations += 1
        self._chat = Chat(
            self.tools, self._reader, self.service, own=self._own, name=f"c{self._conversations}"
        )

    def __call__(self, text):
        self._chat.profile = Profile.of(self.run(self.profiles.get("local")))
        return self._chat(text)

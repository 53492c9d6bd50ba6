"""How to subscribe a phone, with QR codes."""

from itertools import zip_longest

from rich.columns import Columns
from rich.console import Group
from rich.text import Text

from weather_cli.drawing.text import BAD, GOOD, Paragraph, open_console, styled
from weather_wire.channels import Phone, PhoneLink

_CAPTIONS = {"android": "Android: opens the ntfy app", "web": "Any phone: opens ntfy's web app"}
# Light modules are the ones drawn, so that the code also scans on a dark terminal with colour off.
_BLOCKS = {("0", "0"): "█", ("0", "1"): "▀", ("1", "0"): "▄", ("1", "1"): " "}


def draw_phone(phone: Phone) -> None:
    console = open_console()
    steps = (
        "1. Install ntfy from Google Play, F-Droid or the App Store.",
        f"2. In the app, tap + and subscribe to this topic on {phone.server}:",
    )
    console.print(Paragraph(styled("\n".join(steps), (f"\n\n   {phone.topic}\n", "bold"))))
    if console.is_terminal and console.encoding.startswith("utf"):
        console.print("Or scan a code:\n", Columns(map(_captioned, phone.links), padding=(1, 4)), "", sep="")
    else:
        console.print("\n".join(f"{_CAPTIONS[link.opens]}: {link.url}" for link in phone.links) + "\n")
    privacy = (
        f"Your notices, which name your places, will pass through {phone.server}. "
        "Keep the topic to yourself: whoever has it can read them."
    )
    console.print(Paragraph(styled(privacy)))
    if phone.failure:
        console.print(Paragraph(styled((f"The test was not sent. {phone.failure.reason}", BAD))))
    else:
        console.print(Paragraph(styled(("A test was sent. It shows once you have subscribed.", GOOD))))


def _captioned(link: PhoneLink) -> Group:
    code = Text("\n".join(half_blocks(link.qr_code)), "bright_white on black", no_wrap=True)
    return Group(Text(_CAPTIONS[link.opens]), code)


def half_blocks(rows: list[str]) -> list[str]:
    """Two rows to a line, since a character is about twice as tall as it is wide."""
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue="0" * len(rows))
    return ["".join(_BLOCKS[pair] for pair in zip(upper, lower, strict=True)) for upper, lower in pairs]

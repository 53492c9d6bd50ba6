"""The headline figures as one SVG."""

import statistics

from benchmarks.peers.rows import EVERYONE
from benchmarks.peers.sides import OURS, TITLES

PANELS = [
    ("slow", "median", "Median wait in ms, 500 ms model, 32 clients (less is better)"),
    ("common", "a_second", "Answers a second, instant model, 32 clients"),
    ("other", "a_second", "The same, on questions that need two model calls"),
]
WIDTH, LEFT, LONGEST, LINE = 600, 160, 370, 22
# It brings its own background, since an image cannot know the colours of the page that shows it.
STYLE = """
svg { --paper: #fff; --ink: #1f2328; --ours: #0969da; --peer: #afb8c1; font: 13px system-ui, sans-serif }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #e6edf3; --ours: #4493f8; --peer: #59636e }
}
text { fill: var(--ink) } line { stroke: var(--ink) }
.paper { fill: var(--paper) } .ours { fill: var(--ours) } .peer { fill: var(--peer) }
"""


def _bar(side, values, scale, y):
    middle = statistics.median(values)
    least, most = (LEFT + each(values) * scale for each in (min, max))
    kind = "ours" if side == OURS else "peer"
    return (
        f'<text x="{LEFT - 8}" y="{y}" text-anchor="end">{TITLES[side]}</text>'
        f'<rect class="{kind}" x="{LEFT}" y="{y - 12}" width="{middle * scale:.1f}" height="16"/>'
        f'<line x1="{least:.1f}" x2="{most:.1f}" y1="{y - 4}" y2="{y - 4}"/>'
        f'<text x="{most + 6:.1f}" y="{y}">{middle:,.0f}</text>'
    )


def draw(results):
    shapes, y = [], 0
    for row, figure, title in PANELS:
        bars = {
            side: [run[figure] for run in results[row, side]] for side in EVERYONE if (row, side) in results
        }
        if bars:
            y += LINE + 8
            shapes.append(f'<text x="12" y="{y}" font-weight="600">{title}</text>')
        for side, values in bars.items():
            y += LINE
            shapes.append(_bar(side, values, LONGEST / max(map(max, bars.values())), y))
    shapes.append(
        f'<text x="12" y="{y + 30}" font-size="11">Bars are medians, and lines the range of the runs.</text>'
    )
    size = f'width="{WIDTH}" height="{y + 44}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {y + 44}" role="img">',
            f"<title>The weather agent beside its peers</title><style>{STYLE}</style>",
            f'<rect class="paper" {size} rx="6"/>',
            *shapes,
            "</svg>\n",
        ]
    )

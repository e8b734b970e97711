"""One self-contained HTML page. Every `str` that it is given stays text; only `Markup` is HTML."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from markupsafe import Markup

from rmdd_common import __version__
from rmdd_monitor.private_file import write_private

_STYLE = """
:root { color-scheme: light dark; --paper: #f3f4f6; --card: #fff; --ink: #17202b; --soft: #5a6675;
  --rule: #dfe3e9; --c0: #0b6bb3; --c1: #e69f00; --c2: #6fbfee; --c3: #b34a8c; --c4: #8a94a1;
  --c5: #00946b; --notice: #0b6bb3; --warning: #b86e00; --critical: #c22f1d }
@media screen and (prefers-color-scheme: dark) { :root { --paper: #0f141a; --card: #19212b;
  --ink: #e6eaef; --soft: #9ba7b6; --rule: #2e3946; --c0: #3b8fd6; --c2: #a5dbfa;
  --notice: #6fbfee; --warning: #f0b13a; --critical: #ff7a66 } }
* { box-sizing: border-box; print-color-adjust: exact }
body { margin: 0 auto; padding: 32px 20px; max-width: 1040px; background: var(--paper);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
h1 { margin: 2px 0; font-size: 30px; line-height: 1.2 } h2 { margin: 0; font-size: 18px }
h3 { margin: 0; font-size: 16px } p { margin: 6px 0 } header { margin-bottom: 20px }
.brand { font-size: 12px; font-weight: 700; letter-spacing: .12em; color: var(--c0) }
.soft, footer, th { color: var(--soft) } footer, section > .soft { font-size: 13px }
section, .tiles > div { background: var(--card); border: 1px solid var(--rule);
  border-radius: 10px; padding: 16px 20px } section, .tiles { margin-bottom: 16px }
.tiles, .cards { display: grid; gap: 16px;
  grid-template-columns: repeat(auto-fit, minmax(var(--least, 160px), 1fr)) }
.tiles b { display: block; font-size: 24px; line-height: 1.4; white-space: nowrap }
.tiles span { display: block; font-size: 13px; line-height: 1.35 }
.cards { --least: 260px; margin-top: 12px }
.cards > div { border-left: 4px solid var(--c1); padding-left: 14px; min-width: 0 }
.wide { overflow-x: auto; margin-top: 12px }
table { width: 100%; border-collapse: collapse; font-size: 14px }
th { font-size: 12px; font-weight: 600; vertical-align: bottom }
th, td { padding: 7px 10px; text-align: left; border-bottom: 1px solid var(--rule) }
td:first-child { max-width: 280px } tbody tr:last-child td { border: 0 }
.number { text-align: right; font-variant-numeric: tabular-nums } td.number { white-space: nowrap }
.number + :not(.number) { padding-left: 24px }
.heat { display: block; margin: -6px -9px; padding: 6px 9px; border-radius: 4px }
.notice { color: var(--notice) } .warning { color: var(--warning) }
.critical { color: var(--critical) } b.notice, b.warning, b.critical { white-space: nowrap }
svg { display: block; width: 100%; min-width: 720px; font-size: 12px }
svg text { fill: var(--soft) } svg text.label { fill: var(--ink); font-size: 13px }
svg line { stroke: var(--rule) } svg line.level { stroke: var(--ink); stroke-dasharray: 5 4 }
svg rect, svg polygon { fill: currentColor } svg polygon { opacity: .14 }
svg rect.part { stroke: var(--card) }
svg polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round }
.c0 { color: var(--c0) } .c1 { color: var(--c1) } .c2 { color: var(--c2) }
.c3 { color: var(--c3) } .c4 { color: var(--c4) } .c5 { color: var(--c5) }
@media print { body { background: none; padding: 0 } svg { min-width: 0 }
  svg, tr, .tiles, .cards { break-inside: avoid } h2, h2 + p { break-after: avoid } }
"""

_FRAME = Markup("""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style></head><body>
<header><div class="brand">RMDD</div><h1>{title}</h1><div class="soft">{subtitle}</div></header>
{body}
<footer>Made by RMDD {version}. This page is one file, and loads nothing.</footer>
</body></html>
""")


def write_page(path: Path, title: str, subtitle: str, parts: Iterable[str]) -> None:
    page = _FRAME.format(
        title=title, subtitle=subtitle, body=join(parts), style=Markup(_STYLE), version=__version__
    )
    write_private(path, page.encode(errors="replace"))


def join(parts: Iterable[str]) -> Markup:
    return Markup("\n").join(parts)


def section(heading: str, note: str, *parts: str) -> Markup:
    """A card with a heading, a line on how to read it, and tables, plots or paragraphs."""
    frame = Markup('<section><h2>{}</h2><p class="soft">{}</p>{}</section>')
    return frame.format(heading, note, join(parts))


def paragraph(text: str) -> Markup:
    return Markup("<p>{}</p>").format(text)


def tiles(*figures: tuple[str, str, str]) -> Markup:
    """Headline figures, each a label, a value and a remark."""
    tile = Markup('<div><span class="soft">{}</span><b>{}</b><span class="soft">{}</span></div>')
    return Markup('<div class="tiles">{}</div>').format(join(tile.format(*f) for f in figures))


def cards(findings: Iterable[Sequence[str]]) -> Markup:
    """Findings side by side, each a heading and its paragraphs."""
    card = Markup("<div><h3>{}</h3>{}</div>")
    body = join(card.format(head, join(map(paragraph, rest))) for head, *rest in findings)
    return Markup('<div class="cards">{}</div>').format(body)


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], numbers: Iterable[int] = ()
) -> Markup:
    """The columns whose indexes are in `numbers` are set to the right."""
    right = set(numbers)

    def line(tag: str, cells: Sequence[object]) -> Markup:
        plain, number = (
            Markup(f"<{tag}>{{}}</{tag}>"),
            Markup(f'<{tag} class="number">{{}}</{tag}>'),
        )
        made = ((number if i in right else plain).format(cell) for i, cell in enumerate(cells))
        return Markup("<tr>{}</tr>").format(Markup().join(made))

    frame = Markup('<div class="wide"><table><thead>{}</thead><tbody>{}</tbody></table></div>')
    return frame.format(line("th", header), join(line("td", row) for row in rows))


def stressed(text: str, level: str) -> Markup:
    """Text in the colour of an alert level."""
    return Markup('<b class="{}">{}</b>').format(level, text)


def shaded(text: str, strength: float) -> Markup:
    """A cell of a heat map, with `strength` from 0 to 1."""
    frame = Markup('<span class="heat" style="background: rgb(230 159 0 / {:.0%})">{}</span>')
    return frame.format(0.6 * strength, text)

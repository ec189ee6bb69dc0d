"""Row labels that are cheap to draw. Matplotlib's own text took most of a chart's time."""

from functools import cache

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

_EM = 100
_BASELINE = 0.3
"""The distance of a label's baseline below the middle of its row, in ems."""


class Label(Text):
    """One horizontal line in the default font, centred vertically and aligned left or right."""

    def draw(self, renderer: RendererBase) -> None:
        text = self.get_text()
        if not text.strip() or not all(char.isascii() or char in "µ×†" for char in text):
            super().draw(renderer)  # Other scripts need shaping.
            return
        em = float(np.asarray(renderer.points_to_pixels(float(self.get_fontsize()))))
        x, middle = self.get_transform().transform(self.get_position())
        y = middle - _BASELINE * em
        context, is_raster = renderer.new_gc(), isinstance(renderer, RendererAgg)
        if is_raster:
            outline, width = _outline(text)
            x -= width * em / _EM if self.get_horizontalalignment() == "right" else 0
            context.set_linewidth(0)
            context.set_snap(False)
            transform = Affine2D().scale(em / _EM).translate(x, round(y))
            renderer.draw_path(context, outline, transform, (0, 0, 0))
        else:
            canvas_y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
            renderer.draw_text(context, x, canvas_y, text, self.get_fontproperties(), 0, mtext=self)
        context.restore()


@cache
def _outline(text: str) -> tuple[Path, float]:
    width, parts = 0.0, []
    for glyph, advance in map(_glyph, text):
        if glyph:
            parts.append(Path(np.add(glyph.vertices, (width, 0)), glyph.codes))
        width += advance
    return Path.make_compound_path(*parts), width


@cache
def _glyph(character: str) -> tuple[Path | None, float]:
    font = get_font(findfont(FontProperties()))
    font.set_size(_EM, 72)
    advance = font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536
    return None if character.isspace() else TextPath((0, 0), character, size=_EM), advance

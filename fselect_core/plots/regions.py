"""A model's predictions as a picture to lay under the points."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image
from plotly.colors import sample_colorscale

from fselect_core.plots import style
from fselect_core.spaces.regions import Field, raster_of

REGION_OPACITY, BORDER_OPACITY, SURFACE_OPACITY = 0.22, 0.9, 0.55
CONFIDENCE_OPACITIES = np.linspace(0.03, 0.36, 8)
SURFACE_BANDS = 24
_CLEAR = 255


def region_image(field: Field, confidence: bool = False) -> dict[str, Any]:
    """A Plotly layout image. A heat map as fine would be far slower to send and to draw."""
    raster, target = raster_of(field, confidence), field.target
    if target.n_classes:
        fills = CONFIDENCE_OPACITIES if confidence else [REGION_OPACITY]
        palette = [
            (*bytes.fromhex(colour[1:]), opacity * 255)
            for colour in style.PALETTE
            for opacity in (*fills, BORDER_OPACITY)
        ]
        shades = np.minimum(raster.shades * len(fills), len(fills) - 1).astype(int)
        shades[_borders(raster.labels)] = len(fills)
        pixels = raster.labels.astype(int) % len(style.PALETTE) * (len(fills) + 1) + shades
    else:
        middles = list((np.arange(SURFACE_BANDS) + 0.5) / SURFACE_BANDS)
        colours = sample_colorscale(style.NUMBER_SCALE, middles, colortype="tuple")
        palette = [tuple(255 * part for part in (*rgb, SURFACE_OPACITY)) for rgb in colours]
        heights = (raster.shades - target.values.min()) / (np.ptp(target.values) or 1)
        pixels = np.clip(heights * SURFACE_BANDS, 0, SURFACE_BANDS - 1).astype(int)
    pixels[raster.blank] = _CLEAR
    table = np.zeros((_CLEAR + 1, 4), dtype=np.uint8)
    table[: len(palette)] = np.round(palette)
    image = Image.fromarray(pixels.T[::-1].astype(np.uint8))
    image.putpalette(table.tobytes(), "RGBA")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    (left, right), (bottom, top) = (axis.ends for axis in field.axes)
    return {
        "source": f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode('ascii')}",
        "name": "prediction",
        **{"xref": "x", "x": left, "sizex": right - left},
        **{"yref": "y", "y": top, "sizey": top - bottom},
        "sizing": "stretch",
        "layer": "below",
    }


def _borders(labels: Any) -> Any:
    borders = np.zeros(labels.shape, dtype=bool)
    for marks, values in ((borders, labels), (borders.T, labels.T)):
        changes = values[1:] != values[:-1]
        marks[1:] |= changes
        marks[:-1] |= changes
    return borders

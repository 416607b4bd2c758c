#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 480x270 --no-jitter | fx-srgb -o street.exr
zoom() {
	fx-view --role color --crop 142,179,32,18 --zoom 10 -o "$1"
}
zoom 1-before.png <street.exr
fx-fxaa street.exr --show luma | zoom 2-luma.png

fx-fxaa street.exr --show contrast | zoom 3-contrast.png
fx-fxaa street.exr --show edges | zoom 4-edges.png
fx-fxaa street.exr --show blend | zoom 5-blend.png
fx-fxaa street.exr | zoom 6-after.png
fx-fxaa street.exr --subpixel 0 | zoom 7-crisp.png

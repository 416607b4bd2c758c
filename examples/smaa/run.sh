#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 480x270 --no-jitter | fx-srgb -o street.exr
zoom() {
	fx-view --role color --crop "${2:-142,179,32,18}" --zoom 10 -o "$1"
}
zoom 1-before.png <street.exr

fx-smaa street.exr --show edges | zoom 2-edges.png
fx-smaa street.exr --show weights | zoom 3-weights.png
fx-smaa street.exr --show blend | zoom 4-blend.png
fx-smaa street.exr | zoom 5-after.png
fx-scene -f 1 --size 480x270 --samples 16 | zoom 6-truth.png
fx-smaa street.exr --show patterns | zoom 7-diagonals.png 330,56,64,36
fx-smaa street.exr | zoom 8-wire.png 330,56,64,36
fx-smaa street.exr --threshold 0.6 | zoom 9-missed.png

#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 480x270 -o street.exr
zoom() {
	fx-view --crop 100,150,160,90 --zoom 2 --no-key --role "${2:-color}" -o "$1"
}
zoom 1-before.png <street.exr
zoom 2-depth.png depth <street.exr

fx-outline street.exr --show metric | zoom 3-metric.png
fx-outline street.exr --show mask | zoom 4-mask.png
fx-outline street.exr --color 0 | zoom 5-after.png
fx-outline street.exr --metric step --show mask | zoom 6-step.png

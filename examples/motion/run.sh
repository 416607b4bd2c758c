#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1-3 --size 480x270 -o street.####.exr
fx-pack street.####.exr --keep color,depth -o bare.####.exr
fx-srgb bare.0002.exr -o 1-before.png

fx-motion bare.####.exr -f 2 --handles 1 | fx-view --role motion --range 0,3 -o 2-derived.png
fx-view street.0002.exr --role motion --range 0,3 -o 3-true.png
fx-motion street.####.exr -f 2 --handles 1 --show objects -o 4-objects.png
warp() {
	fx-view street.####.exr -f 2 --handles 1 --role warp --crop 0,150,160,90 --zoom 2 "$@"
}
warp -o 5-warp.png
warp -e motion=pixels:-1:-1 -o 6-wrong-sign.png

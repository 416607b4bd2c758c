#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 -o street.exr
fx-scene -f 1 --texture sun --size 1024x1024 -o sun.exr
fx-shadowmap --pack sun.exr --error 0.001 -o fine.fxs -v
fx-shadowmap --pack sun.exr --error 2 -o rough.fxs -v

closely() {
	fx-view --role depth --crop 570,650,160,90 --range 18,24 --zoom 2 --no-key -o "$1"
}
closely 1-before.png <sun.exr
fx-shadowmap --unpack fine.fxs | closely 2-within-1-mm.png
fx-shadowmap --unpack rough.fxs | closely 3-within-2-m.png
fx-shadow street.exr --map sun.exr --show mask -o 4-mask.png
fx-shadow street.exr --map fine.fxs --show mask -o 5-mask-1-mm.png
fx-shadow street.exr --map rough.fxs --show mask -o 6-mask-2-m.png

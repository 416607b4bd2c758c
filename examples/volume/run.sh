#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 -o street.exr
fx-scene -f 1 --texture sun --size 512x512 -o sun.exr
fx-tone street.exr --exposure -4 -o dusk.exr

fx-pack street.exr -o 1-before.png
fx-volume street.exr --map sun.exr --show lit -o 2-lit.png
fx-volume street.exr --map sun.exr --density 0.025 -o 3-after.png
fx-volume dusk.exr --sun 0.2,0.3,-1 --color 0 --density 0.02 -o 4-into-the-sun.png
fx-volume dusk.exr --density 0.04 --color 0,0.01,0.03 --sun-color 0 \
	--point -5.6,3.5,-10.2,13,6,1.3 --point 6.9,3.5,-12.6,13,6,1.3 -o 5-halos.png
fx-volume street.exr --map sun.exr --grid 8x4 --slices 6 --show lit -o 6-coarse-grid.png

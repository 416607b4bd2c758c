#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 --truth shadow -o street.exr
fx-scene -f 1 --texture sun --size 1024x1024 -o sun.exr
fx-scene -f 1 --texture sun --size 128x128 -o coarse.exr

fx-view street.exr --role albedo -o 1-before.png
fx-scene -f 1 --texture sun --size 320x180 | fx-view --role depth --range 12,110 --no-key -o 2-sun-map.png
fx-shadow street.exr --map sun.exr --show mask -o 3-mask.png
fx-shadow street.exr -b color=:albedo --map sun.exr --darken 0.75 -o 4-after.png
fx-shadow street.exr --map coarse.exr --show mask -o 5-coarse-map.png
fx-shadow street.exr --show mask -o 6-no-map.png
fx-view street.exr --role shadow --no-key -o 7-ray-traced.png

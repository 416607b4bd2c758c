#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --texture atlas -o atlas.png
fx-scene -f 1 --set stage --size 480x270 | fx-toon --only 2-7 -o blank.exr

fx-srgb blank.exr -o 1-before.png
fx-face blank.exr --atlas atlas.png --show uv -o 2-uv.png
fx-face blank.exr --atlas atlas.png --show mask -o 3-mask.png
fx-face blank.exr --atlas atlas.png -o 4-after.png
fx-face blank.exr --atlas atlas.png --expression 6 -o 5-expression-6.png
fx-face blank.exr --atlas atlas.png --cutoff 0.75 -o 6-high-cutoff.png
fx-face blank.exr --atlas atlas.png --light 1,0,-0.6 -o 7-wrong-light.png

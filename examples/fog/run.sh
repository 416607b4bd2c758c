#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 -o street.exr
fx-srgb street.exr -o 1-before.png
fx-fog street.exr --show distance -o 2-distance.png

fx-fog street.exr --density 0.03 --show transmittance -o 3-transmittance.png
fx-fog street.exr --density 0.03 --color 0.6,0.65,0.75 -o 4-after.png
fx-fog street.exr --density 0.15 --falloff 0.8 --color 0.6,0.65,0.75 -o 5-mist.png
fx-fog street.exr --density 0.03 --color 0.6,0.65,0.75 --keep-sky -o 6-keep-sky.png
fx-fog street.exr --density 0.03 --color 0.6,0.65,0.75 --max-opacity 0.7 -o 7-limited.png

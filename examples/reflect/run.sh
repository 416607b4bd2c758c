#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 -o street.exr

fx-pack street.exr -o 1-before.png
fx-reflect street.exr --only 1 --roughness 0 --reflectance 1 --bounce 0 -o 2-mirror.png
fx-reflect street.exr --show fresnel -o 3-fresnel.png
fx-reflect street.exr --only 1,22 --reflectance 0.1 -o 4-after.png
fx-reflect street.exr --show bounce -o 7-bounce.png
fx-reflect street.exr --roughness 0 --thickness 30 --show reflected -o 8-too-thick.png

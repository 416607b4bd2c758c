#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 -o street.exr
fx-pack street.exr -e color=data -o 1-before.png

fx-srgb street.exr -o 2-after.png
fx-tone street.exr --gamma 1 --exposure -5 -o dim.exr
fx-pack dim.exr -e color=data -o dim-linear.png
fx-srgb dim.exr -o dim-srgb.png
fx-tone dim-linear.png -e color=linear --gamma 1 --exposure 5 -o 3-linear-bytes.png
fx-tone dim-srgb.png --gamma 1 --exposure 5 -o 4-srgb-bytes.png
fx-srgb 2-after.png -e color=linear -o 7-twice.png
fx-srgb street.exr --show clipped -o 8-clipped.png

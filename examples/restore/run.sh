#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 -o street.exr
fx-restore street.exr --inverse -o 1-before.png

fx-restore 1-before.png -o 2-after.png
fx-restore 1-before.png | fx-tone --gamma 1 --exposure -3 -o 3-lamps-kept.png
fx-srgb street.exr | fx-tone --gamma 1 --exposure -3 -o 4-lamps-lost.png
fx-restore street.exr --inverse --scale 1000 --format png | fx-restore --scale 1000 -o 7-bands.png
fx-restore street.exr --inverse --scale 1 --show clipped -o 8-clipped.png

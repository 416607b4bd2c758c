#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 -o street.exr
fx-tone street.exr --exposure 1.5 --gamma 1 -o 1-before.png

fx-tone street.exr --exposure 1.5 --gamma 1 | fx-view --role exposure -o 2-stops.png
fx-tone street.exr --exposure 1.5 --curve reinhard -o 3-reinhard.png
fx-tone street.exr --exposure 1.5 --curve aces -o 4-aces.png
fx-tone street.exr --range 0.3 --show mask -o 7-mask.png
fx-tone street.exr --range 0.3 --gamma 1.5,1.25,1 -o 8-toe.png
fx-srgb street.exr | fx-tone --curve reinhard -o 9-too-late.png

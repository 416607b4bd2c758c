#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 -o street.exr
bloom() {
	fx-bloom street.exr --threshold 2 --intensity 2 --levels 4 "$@"
}
fx-srgb street.exr -o 1-before.png
bloom --show source -o 2-source.png

bloom --show level2 -o 3-level2.png
bloom --show level4 -o 4-level4.png
bloom --show glow -o 5-glow.png
bloom -o 6-after.png
fx-bloom street.exr --threshold 0 --levels 4 -o 7-haze.png
fx-srgb street.exr | fx-bloom --threshold 0.8 --intensity 2 --levels 4 --show glow -o 8-too-late.png
bloom --kernel box --show glow -o 9-box.png

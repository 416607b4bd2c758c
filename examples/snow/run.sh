#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1-8 --size 320x180 -o street.####.exr

merged() {
	fx-snow street.####.exr --temporal-class "$1" | fx-srgb | fx-temporal |
		fx-view -f 8 --role color --crop 150,135,80,45 --zoom 4 -o "$2"
}
fx-pack street.0008.exr -o 1-before.png
fx-snow street.0008.exr --show cover -o 2-cover.png
fx-snow street.0008.exr --show blend -o 3-blend.png
fx-snow street.0008.exr -o 4-after.png
merged 2 5-sparkle-kept.png
merged 0 6-sparkle-lost.png
fx-snow street.0008.exr --show sparkle -o 7-sparkle.png

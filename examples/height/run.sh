#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1-8 --size 320x180 -o street.####.exr

last() {
	fx-pack -f 8 -o "$1"
}
shop() {
	fx-view -f 8 --role color --crop 224,104,96,54 --zoom 4 -o "$1"
}
fx-snow street.0008.exr | shop 1-before.png
fx-height street.0008.exr --show samples -o 2-samples.png
fx-height street.####.exr --show map | last 3-map.png
fx-height street.####.exr --show shelter | last 4-shelter.png
fx-height street.####.exr | fx-snow | shop 5-after.png
fx-height street.####.exr --texel 0.4 | fx-snow | shop 6-coarse.png

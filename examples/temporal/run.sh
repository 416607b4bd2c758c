#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1-20 --size 480x270 | fx-srgb -o shot.####.exr
fx-scene -f 12 --size 480x270 --samples 32 -o truth.png
zoom() {
	fx-view --role color --crop 85,166,80,45 --zoom 4 -o "$1"
}
zoom 1-before.png <shot.0012.exr
zoom 6-truth.png <truth.png

merge() {
	fx-temporal shot.####.exr -f 12 --handles all "$@"
}
merge --show motion | zoom 7-motion.png
merge --show history | zoom 2-history.png
merge --show range | zoom 8-range.png
merge --show weight | zoom 3-weight.png
merge | zoom 4-captured.png
merge --method offline | zoom 5-offline.png
merge -e motion=pixels:0:0 | zoom 9-no-motion.png
fx-scene --size 480x270 --still --no-jitter | fx-srgb | fx-temporal -f 16 | zoom 10-no-jitter.png

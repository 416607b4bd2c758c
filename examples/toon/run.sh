#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --set stage --size 480x270 -o stage.exr

toon() {
	fx-toon stage.exr --only 2-7 --light -1,0.5,0.1 "$@"
}

fx-srgb stage.exr -o 1-before.png
toon --show shade -o 2-shade.png
toon --show band -o 3-band.png
toon --show ramp -o 4-ramp.png
toon --show glint -o 5-glint.png
toon -o 6-after.png
toon --show rim -o 7-rim.png
toon -e lift=ignore --show band -o 8-no-lift.png
fx-toon stage.exr --only 2-7 --light 0,0,1 -o 9-flat.png

#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --set stage --size 480x270 --truth shadow -o stage.exr

fx-srgb stage.exr -o 1-before.png
fx-backdrop stage.exr --show gradient -o 2-gradient.png
fx-backdrop stage.exr --show pattern -o 3-pattern.png
fx-backdrop stage.exr -o 4-sky-only.png
fx-backdrop stage.exr --floor 1 -e shadow=ignore -o 5-floor.png
fx-backdrop stage.exr --floor 1 -o 6-after.png
fx-backdrop stage.exr --floor 1 | fx-outline -o 7-horizon.png
fx-backdrop stage.exr --floor 1 | fx-outline --only 2-7 -o 8-no-horizon.png

#!/bin/sh
# A long exposure of the moving van, beside the ray-traced truth.
set -eu
fx-scene -f 8 --size 320x180 -o scene.exr

fx-pack scene.exr -o 1-before.png
fx-blur scene.exr --shutter 8 --show length -o 2-length.png
fx-blur scene.exr --shutter 8 -o 3-after.png
fx-scene -f 8 --size 320x180 --samples 24 --shutter 8 -o 4-truth.png
fx-blur scene.exr --shutter 8 --show tiles -o 7-tiles.png
fx-blur scene.exr --shutter 8 --show cover -o 8-cover.png

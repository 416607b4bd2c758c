#!/bin/sh
# core-chain.sh [OUT_DIR]: the seven core stages on the built-in scene. SIZE overrides its size.
set -eu
fx-scene --size "${SIZE:-960x540}" |
	fx-fog | fx-tone | fx-outline | fx-bloom | fx-srgb | fx-smaa | fx-temporal -o "${1:-.}/out.####.png"

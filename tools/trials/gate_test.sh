#!/bin/bash
# Python would follow a script's link out of the runfiles; a module stays where it is found.
PYTHONPATH=$PWD/tools/trials exec python3 -B -m gate_test

# The tests of the qemu format.

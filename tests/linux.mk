# The tests of the linux format.

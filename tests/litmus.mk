# The tests of the litmus format.

# The tests of the chrome format.

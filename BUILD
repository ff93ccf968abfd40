# The root package.

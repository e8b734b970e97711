# The default profile: every parameter as declared. docs/parameters.md lists them.
version: 1

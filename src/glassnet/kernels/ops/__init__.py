"""The kernels: small loops over bare pointers and vectors."""

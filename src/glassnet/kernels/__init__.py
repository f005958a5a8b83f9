"""The arithmetic of nn/, compiled. The only place for SIMD and speed tricks."""

"""Models as the pages show them. static/views/types.js describes the replies."""

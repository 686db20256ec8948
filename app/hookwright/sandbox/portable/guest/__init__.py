"""The code inside the WebAssembly interpreter. Its top level runs once, as the image is built."""

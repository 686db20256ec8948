"""The portable engine: CPython as WebAssembly, and a bash that starts no real program."""

# Names in the folder of a built image.
COMPONENT, MACHINE_CODE, LIBRARY = "python.wasm", "python.compiled", "python"

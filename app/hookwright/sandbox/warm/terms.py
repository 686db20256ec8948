"""What a worker and its owner agree on."""

MB = 1024 * 1024

MEMORY = 512 * MB
PROCESSES = 64
OPEN_FILES = 256
FILE_SIZE = 16 * MB
OUTPUT = 4 * MB
SCRATCH_SIZE = 64 * MB
SCRATCH_FILES = 1000

# Names in a worker's folder.
SCRIPT, STDIN, ATTACHMENT, SCRATCH = "script", "stdin", "transcript.txt", "scratch"
COMPILED = "compiled"  # empty until the script has been compiled ahead

# Where a script in the portable engine sees that folder, and the time zones.
PORTABLE_FOLDER, PORTABLE_ZONES = "/hook", "/usr/share/zoneinfo"
# The folder of its standard library, by the name that componentize-py gives it during the build.
PORTABLE_LIBRARY = "/0"

CLOCK = "clock"  # holds what moves the clock of bash and the programs that it starts
CLOCK_SHIFT = "HOOKWRIGHT_CLOCK_SHIFT"

# A request is one of these bytes, whether to set the clock, and to what.
# The reply is an exit code and whether the worker can go on.
REQUEST = "c?d"
REQUESTS = {"python": b"p", "bash": b"b", "compile": b"c", "keep compiled": b"k"}
REPLY = "i?"

# Bash names the commands that it cannot find here, where `2>/dev/null` does not hide them.
MISSING_FD = 99
REAL_CLOCK = "clock: "  # starts a line there that names a way of reading the time instead

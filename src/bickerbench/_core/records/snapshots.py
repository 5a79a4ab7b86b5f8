"""The names of the snapshots that several packages read. They are stored, so they never change."""

RUN_FILE = "run file"  # its path
TARGETS_FILE = "targets file"  # the same file, from any folder, where the targets came from it
CASE_SETS = "case sets"  # the names of uploads and saved sets
SCOPE = "explores"
BASELINE = "baseline"
RETEST = "retest"

# How names start. The first two go on with a try of a round that may write.
BEGUN = "begun/"
UNWRITTEN = "unwritten/"  # it was stopped in good order, having only read
RESTORED = "restored/"  # the time and the target of the reset that ended a run

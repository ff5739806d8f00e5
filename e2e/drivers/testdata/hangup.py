"""Runs a command on a terminal, closes the terminal in the middle of its output, and exits as the command did."""
import os
import pty
import sys

pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[1], sys.argv[1:])
seen = 0
while seen < 100_000:
    seen += len(os.read(terminal, 4096))
os.close(terminal)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))

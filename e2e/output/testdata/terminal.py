"""Runs a command on a terminal, presses Ctrl-C once it shows the time left, and prints what it showed."""
import os
import pty
import sys

pid, terminal = pty.fork()
if pid == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
shown, pressed = b"", False
try:
    while text := os.read(terminal, 4096):
        shown += text
        if b" left" in shown and not pressed:
            pressed = os.write(terminal, b"\x03")
except OSError:  # the terminal has closed
    pass
sys.stdout.buffer.write(shown)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))

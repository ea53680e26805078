"""The `rulenav` command."""

import signal
import sys

from rulenav import _core


def main() -> None:
    # Every command resumes after a kill, so Ctrl-C need not wait for a safe moment.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(_core.main(sys.argv[1:]))


if __name__ == "__main__":
    main()

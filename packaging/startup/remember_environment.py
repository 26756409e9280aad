"""Runs before PyInstaller's own hooks, which point Qt's variables into the bundle."""

import os
import sys

sys.environment_at_launch = dict(os.environ)
